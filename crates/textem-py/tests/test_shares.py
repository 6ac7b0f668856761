"""Shares with intervals, as the command gives them."""

import json

import numpy as np
import pandas as pd
import pytest

from textem import LDA, NaiveBayes, Share


def test_classes_have_the_command_s_shares_and_hold_the_truth(texts, labels, subjects, command, tmp_path):
    model = NaiveBayes().fit(texts, labels)
    model.save(tmp_path / "nb.textem")
    expected = [json.loads(line) for line in command("shares nb.textem in.jsonl --format jsonl").splitlines()]
    shares = model.shares(texts, labels)
    assert list(pd.DataFrame(shares)) == list(Share._fields) and len(shares) == 3
    for share, row in zip(shares, expected, strict=True):
        assert {field: getattr(share, field) for field in row} == pytest.approx(row)
        assert share.low < subjects.count(share.name) / len(subjects) < share.high


def test_classes_keep_their_type_and_few_labels_give_no_interval(texts, subjects):
    numbers = [{"animals": 30, "food": 2, "weather": 10}[subject] for subject in subjects]
    model = NaiveBayes().fit(texts, numbers)
    counted = {number: numbers.count(number) / 900 for number in (2, 10, 30)}
    assert {share.name: share.share for share in model.shares(texts, numbers)} == pytest.approx(counted)
    few = [number if row in map(numbers.index, counted) else None for row, number in enumerate(numbers)]
    model = NaiveBayes().fit(texts, few)
    with pytest.warns(UserWarning, match="too few labels"):
        assert all(share.low is None for share in model.shares(texts, few))


def test_topics_are_compared_by_group_and_by_period_within_one(texts, subjects):
    model = LDA(3).fit(texts)
    assert [share.share for share in model.shares(texts)] == pytest.approx(
        model.transform(texts).mean(axis=0), abs=1e-5
    )
    assert model.shares(texts)[0].name == "topic_0"
    higher = [share.group for share in model.shares(texts, by={"subject": subjects}) if share.differs == "higher"]
    assert higher == ["animals", "food", "weather"]
    days = pd.Series(pd.date_range("2024-01-01", periods=90).repeat(10), name="day")
    shares = model.shares(texts, by=days, period="month", within=["north", "south"] * 450)
    assert len(shares) == 18
    assert (shares[3].within, shares[3].column, shares[3].group, shares[3].documents) == (
        "north",
        "day",
        "Feb 2024",
        145,
    )


def test_the_parts_of_a_text_count_together(texts):
    model = LDA(3).fit(texts)
    parts, whole = np.repeat(texts[:30], 30).tolist(), np.repeat(range(30), 30)
    loose, together = model.shares(parts)[0], model.shares(parts, parts_of=whole)[0]
    assert together.share == pytest.approx(loose.share) and together.high - together.low > 4 * (loose.high - loose.low)
    for wrong, message in [
        ({"parts_of": list(range(30)) * 30}, "follow each other"),
        ({"parts_of": [1]}, "one value for each"),
        ({"within": whole}, "needs by"),
        ({"by": whole, "period": "hour"}, "period"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.shares(parts, **wrong)
