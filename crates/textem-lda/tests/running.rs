//! Threads, memory limits and interruptions change nothing.

mod common;

use std::ops::ControlFlow;

use common::*;
use textem_lda::corpus::{Bytes, Error as Fault, Progress};
use textem_lda::{Corpus, Error, Job, LdaParams};

fn bytes(params: &LdaParams, corpus: &Corpus, job: &Job) -> Result<Vec<u8>, Error> {
    Ok(params.clone().check()?.fit(corpus, job)?.model.to_bytes())
}

fn stop_after(epochs: usize, job: &Job) -> Job {
    job.clone().observe(move |progress| match progress {
        Progress::Epoch(epoch) if epoch.number >= epochs => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    })
}

#[test]
fn the_same_seed_gives_the_same_bytes_on_any_number_of_threads() {
    for params in both_methods(4).map(|params| LdaParams { seed: 7, ..params }) {
        let run = |threads| on_threads(threads, || fit(params.clone(), &corpus(planted_texts(3000, 0))).to_bytes());
        let first = run(1);
        assert!(first == run(2) && first == run(5));
        assert_ne!(first, fit(LdaParams { seed: 8, ..params.clone() }, &corpus(planted_texts(3000, 0))).to_bytes());
    }
}

#[test]
fn a_corpus_large_enough_for_a_sample_is_still_fitted_whole() {
    let texts = planted_texts(300, 0);
    let corpus = corpus((0..45_000).map(|document| texts[document / 15_000 + 3 * (document % 100)].as_str()).collect());
    let model = fit(LdaParams::new(3), &corpus);
    assert!(model.shares().iter().all(|share| (share - 1.0 / 3.0).abs() < 0.01) && !sets(&model).contains('?'));
    assert!((model.tokens() / 4.5e6 - 1.0).abs() < 1e-4);
}

#[test]
fn a_model_that_cannot_fit_is_refused_with_its_need() {
    let error = bytes(&LdaParams::new(10_000), &planted(), &Job::default().max_memory(Bytes(100 << 20))).unwrap_err();
    assert!(matches!(error, Error::Corpus(Fault::Memory { needed, .. }) if needed.0 > 400 << 20), "{error}");
    assert!(error.to_string().contains("`max_memory`"));
}

#[test]
fn a_stopped_fit_resumes_to_the_same_bytes() {
    let (folder, corpus) = (tempfile::tempdir().unwrap(), drawn(5, 0).0);
    for (params, memory) in
        both_methods(5).into_iter().flat_map(|params| [(params.clone(), None), (params, Some(Bytes(26 << 20)))])
    {
        let (whole, path) = (bytes(&params, &corpus, &Job::default()).unwrap(), folder.path().join("checkpoint"));
        let job = Job::default().checkpoint(path.clone()).max_memory(memory);
        // Every run saves after its first epoch, so these stops pass through each kind of epoch.
        let mut stops = 0;
        let resumed = loop {
            match bytes(
                &params,
                &corpus,
                &job.clone().observe(|progress| match progress {
                    Progress::Epoch(epoch) if !epoch.last => ControlFlow::Break(()),
                    _ => ControlFlow::Continue(()),
                }),
            ) {
                Err(Error::Corpus(Fault::Canceled)) => stops += 1,
                done => break done.unwrap(),
            }
            assert!(stops < 1000, "each run starts anew");
        };
        assert!(resumed == whole && stops >= 5);
        std::fs::remove_file(path).unwrap();
    }
}

#[test]
fn a_checkpoint_from_other_data_or_settings_or_with_damage_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (path, params) = (folder.path().join("checkpoint"), LdaParams::new(3));
    let job = Job::default().checkpoint(path.clone());
    bytes(&params, &planted(), &stop_after(1, &job)).unwrap_err();
    let refusal = |params: &LdaParams, corpus: &Corpus| bytes(params, corpus, &job).unwrap_err().to_string();
    assert!(refusal(&params, &corpus(planted_texts(300, 1))).contains("other data"));
    assert!(refusal(&LdaParams { seed: 1, ..params.clone() }, &planted()).contains("other settings"));

    let mut saved = std::fs::read(&path).unwrap();
    saved[100] ^= 1;
    std::fs::write(&path, saved).unwrap();
    assert!(refusal(&params, &planted()).contains("damaged"));

    // The history comes last. Without it, and under a right checksum, the method would pass for a fresh one.
    std::fs::remove_file(&path).unwrap();
    bytes(&params, &planted(), &stop_after(1, &job)).unwrap_err();
    let mut saved = std::fs::read(&path).unwrap();
    let (content, checksum) = saved.split_last_chunk_mut().unwrap();
    content[content.len() - 28] = 0;
    *checksum = crc32fast::hash(content).to_le_bytes();
    std::fs::write(&path, saved).unwrap();
    assert!(refusal(&params, &planted()).contains("damaged"));
}

/// The first thread makes the model's weights while the others wait for them.
#[test]
fn a_new_model_infers_on_many_threads_at_once() {
    use rayon::prelude::*;
    let [_, vem] = both_methods(3);
    let model = fit(
        vem,
        &corpus((0..30).map(|row| (0..2000).map(|word| format!("w{row}x{word} ")).collect::<String>()).collect()),
    );
    let (sender, finished) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let fresh = || textem_lda::LdaModel::from_bytes(&model.to_bytes()).unwrap();
        let answers = |model: textem_lda::LdaModel| {
            (0..500).into_par_iter().with_max_len(1).map(|_| model.infer_text("w1x1")[0]).count()
        };
        sender.send(on_threads(16, || (0..10).map(|_| answers(fresh())).sum::<usize>()))
    });
    assert_eq!(finished.recv_timeout(std::time::Duration::from_secs(300)), Ok(5000));
}

#[test]
fn a_model_that_took_the_checkpoints_place_is_not_removed() {
    let folder = tempfile::tempdir().unwrap();
    let (path, params) = (folder.path().join("both"), LdaParams::new(3).check().unwrap());
    let job = Job::default().checkpoint(path.clone());
    params.fit(&planted(), &job).unwrap().model.save(&path).unwrap();
    job.remove_checkpoint().unwrap();
    assert!(path.exists());
}
