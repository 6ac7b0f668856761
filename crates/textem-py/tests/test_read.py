"""`textem.read`: files and folders as input for the estimators."""

from pathlib import Path

import pytest

import textem

EXAMPLES = Path(__file__).parents[3] / "examples"


def test_a_folder_of_papers_feeds_a_topic_model():
    documents = textem.read(EXAMPLES / "newsletters", split="paragraphs", metadata=EXAMPLES / "newsletters.csv")
    assert len(documents) == len(documents.columns["season"]) == 48
    assert {Path(name).suffix for name in documents.ids} >= {".pdf#1", ".docx#1", ".odt#1", ".html#1"}
    assert documents.labels == [None] * 48
    assert textem.LDA(4).fit_transform(documents).shape == (48, 4)


def test_a_table_feeds_a_classifier():
    documents = textem.read(str(EXAMPLES / "tickets.csv"))
    assert sum(label is None for label in documents.labels) == 72
    model = textem.NaiveBayes().fit(documents, documents.labels)
    assert set(model.predict(documents)) == set(documents.labels) - {None}


def test_the_columns_of_several_inputs_are_joined(tmp_path):
    (tmp_path / "a.ris").write_text("TY  - JOUR\nTI  - Red\nAB  - Blue sky\nPY  - 2020\nER  -\n")
    (tmp_path / "b.eml").write_text("From: a@example.org\nSubject: Green\n\ngrass\n")
    documents = textem.read([tmp_path / "a.ris", tmp_path / "b.eml"])
    assert documents.texts == ["Red\n\nBlue sky", "Green\n\ngrass"]
    assert documents.columns["year"] == [2020, None]
    assert documents.columns["sender"] == [None, "a@example.org"]


def test_a_bad_file_is_a_warning_in_a_folder_and_an_error_alone(tmp_path):
    (tmp_path / "good.txt").write_text("red")
    (tmp_path / "bad.pdf").write_text("%PDF-1.4")
    with pytest.warns(UserWarning, match=r"bad\.pdf.*damaged"):
        assert textem.read(tmp_path).ids == ["good.txt"]
    with pytest.raises(ValueError, match=r"bad\.pdf: a damaged PDF"):
        textem.read(tmp_path / "bad.pdf")
    with pytest.raises(FileNotFoundError):
        textem.read(tmp_path / "missing.pdf")


def test_an_error_names_the_parameter(tmp_path):
    (tmp_path / "a.csv").write_text("first,second\nred sky at night,green grass at home\n")
    with pytest.raises(ValueError, match="pick one with text_column"):
        textem.read(tmp_path / "a.csv")
    assert textem.read(tmp_path / "a.csv", text_column="second").texts == ["green grass at home"]
