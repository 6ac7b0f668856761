//! Two published models, which this downloads. It runs only by name: `cargo test -p textem-embed --test published`.

mod common;

#[test]
fn published_models_agree_with_sentence_transformers() {
    common::agrees_with_sentence_transformers("tests/fixtures/published.json", "", 0.99);
}
