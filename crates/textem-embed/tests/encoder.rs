//! The encoder on tiny random models.

mod common;

use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex};

use common::{agrees_with_sentence_transformers, borrow, unstored};
use rayon::prelude::*;
use tempfile::TempDir;
use textem_embed::{Encoder, Error, Event, Options};

const TINY: &str = "tests/fixtures/tiny";

fn texts() -> Vec<String> {
    (0..60).map(|number| format!("red {number} ").repeat(number % 25 + 1)).collect()
}

/// A copy of the tiny model, with one file changed.
fn changed(file: &str, change: impl FnOnce(Vec<u8>) -> Option<Vec<u8>>) -> TempDir {
    let copy = tempfile::tempdir().unwrap();
    for folder in ["", "1_Pooling"] {
        fs::create_dir_all(copy.path().join(folder)).unwrap();
        for entry in
            fs::read_dir(Path::new(TINY).join(folder)).unwrap().flatten().filter(|entry| entry.path().is_file())
        {
            fs::copy(entry.path(), copy.path().join(folder).join(entry.file_name())).unwrap();
        }
    }
    let path = copy.path().join(file);
    change(fs::read(&path).unwrap()).map_or_else(|| fs::remove_file(&path), |bytes| fs::write(&path, bytes)).unwrap();
    copy
}

fn replaced(file: &str, old: &str, new: &str) -> TempDir {
    changed(file, |bytes| Some(String::from_utf8(bytes).unwrap().replace(old, new).into()))
}

fn with_a_weight(value: f32) -> TempDir {
    changed("model.safetensors", |mut bytes| {
        let in_a_layer = bytes.len() - 1200;
        bytes[in_a_layer..][..4].copy_from_slice(&value.to_le_bytes());
        Some(bytes)
    })
}

fn failure(folder: TempDir) -> Error {
    Encoder::open(folder.path().to_str().unwrap(), &unstored())
        .and_then(|encoder| encoder.encode(&["red"]))
        .unwrap_err()
}

#[test]
fn every_family_and_module_agrees_with_sentence_transformers() {
    agrees_with_sentence_transformers("tests/fixtures/tiny.json", "tests/fixtures/", 0.9997);
}

#[test]
fn a_vector_depends_on_neither_batch_nor_threads() {
    let (texts, open) = (texts(), || Encoder::open(TINY, &unstored()).unwrap());
    let together = open().encode(&borrow(&texts)).unwrap();
    for (threads, size) in [(1, 60), (3, 1), (4, 7)] {
        let (pool, encoder) = (rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap(), open());
        let apart = texts.par_chunks(size).flat_map(|texts| encoder.encode(&borrow(texts)).unwrap());
        assert_eq!(pool.install(|| apart.collect::<Vec<_>>()), together);
    }
    assert!(open().encode(&[]).unwrap().is_empty());
}

#[test]
fn only_the_start_of_a_text_counts() {
    let (encoder, long) = (Encoder::open(TINY, &unstored()).unwrap(), "红 sky ".repeat(1 << 20));
    let spread = "红 sky ".repeat(40).replace(' ', &" ".repeat(500));
    let vectors = encoder.encode(&[&long[..800], &long, &spread, &(" ".repeat(1 << 20) + &long[..800])]).unwrap();
    assert_eq!(vectors, vectors[..16].repeat(4));
}

#[test]
fn a_text_is_encoded_once() {
    let (folder, last) = (tempfile::tempdir().unwrap(), Arc::new(Mutex::new(None)));
    let encode = |model: &str, cache: &Path, texts: &[&str]| {
        let heard = last.clone();
        let events = Arc::new(move |event| *heard.lock().unwrap() = Some(event));
        let options = Options { cache: Some(cache.into()), events: Some(events), ..Options::default() };
        (Encoder::open(model, &options).unwrap().encode(texts).unwrap(), last.lock().unwrap().take())
    };
    let (cache, all) = (folder.path().join("store"), |total| Some(Event::Progress { done: total, total }));
    let (vectors, progress) = encode(TINY, &cache, &["red", "blue", "red"]);
    assert_eq!((&vectors[..16], progress), (&vectors[32..], all(2)));
    assert_eq!(encode(TINY, &cache, &["red", "blue", "red"]), (vectors.clone(), None));
    assert_eq!(encode(TINY, &cache, &["sky", "blue"]).1, all(1));
    assert_eq!(encode("tests/fixtures/mpnet", &cache, &["sky", "blue"]).1, all(2));
    // No folder can be made inside a file.
    assert_eq!(encode(TINY, &cache.join("vectors/below"), &["red", "blue", "red"]), (vectors, all(2)));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&cache.join("vectors").metadata().unwrap()) & 0o077, 0);
}

#[test]
fn an_encoder_is_found_again_and_others_are_refused() {
    let identity = Encoder::open(TINY, &unstored()).unwrap().identity().clone();
    // Saved models hold checksums, so the rule must not change.
    assert_eq!(&identity.checksum[..16], "4c065f01f45ad477");
    assert_eq!(Encoder::reopen(&identity, None, &unstored()).unwrap().identity(), &identity);
    let at = |folder: TempDir| Encoder::reopen(&identity, folder.path().to_str(), &unstored());
    at(changed("config.json", Some)).unwrap();
    let (length, words) = (replaced("sentence_bert_config.json", "64", "32"), replaced("tokenizer.json", "sky", "sea"));
    for other in [with_a_weight(0.5), length, words] {
        assert!(matches!(at(other), Err(Error::OtherWeights { .. })));
    }
}

#[test]
fn other_kinds_of_model_are_unsupported() {
    for (folder, reason) in [
        (replaced("config.json", "\"bert\"", "\"t5\""), "it is a \"t5\""),
        (replaced("config.json", "gelu", "relu"), "its activation is relu"),
        (replaced("config.json", "absolute", "rotary"), "its positions are rotary"),
        (replaced("config.json", "heads\":2", "heads\":0"), "config.json: invalid value"),
        (replaced("modules.json", "models.Normalize", "models.LSTM"), "it has a LSTM module"),
        (replaced("modules.json", "1_Pooling", "../1_Pooling"), "it has a module at"),
        (replaced("1_Pooling/config.json", "true", "false"), "its pooling is of no known kind"),
        (changed("modules.json", |_| None), "it has no modules.json"),
        (changed("model.safetensors", |_| None), "it has no model.safetensors"),
    ] {
        let message = failure(folder).to_string();
        assert!(message.starts_with("unsupported model") && message.contains(reason), "{message}");
    }
}

#[test]
fn damage_is_an_error() {
    let halved = |file| changed(file, |bytes| Some(bytes[..bytes.len() / 2].into()));
    let cut = ["model.safetensors", "tokenizer.json", "config.json", "sentence_bert_config.json"].map(halved);
    for folder in cut.into_iter().chain([
        changed("model.safetensors", |_| Some(Vec::new())),
        with_a_weight(f32::NAN),
        replaced("config.json", "layers\":2", "layers\":3"),
        replaced("tokenizer.json", "\"red\":", "\"red\":9"),
        replaced("tokenizer.json", "\"[CLS]\":{", "\"[LSC]\":{"),
    ]) {
        let error = failure(folder);
        assert!(matches!(error, Error::Damaged { .. }), "{error}");
    }
}
