//! Threads, memory limits and interruptions change no result.

mod common;

use std::ops::ControlFlow;

use common::*;
use textem_nb::corpus::{Bytes, Progress};
use textem_nb::*;

fn fit_in(job: &Job, method: Method, corpus: &Corpus) -> Result<Fit> {
    let short = Method::Em(EmParams { tolerance: 0.0, max_iterations: 5, ..EmParams::default() });
    NbParams::new(if method == em() { short } else { method }).check()?.fit(corpus, job)
}

#[test]
fn the_same_seed_gives_the_same_bytes_on_any_number_of_threads() {
    let documents = planted(5, 2000, 40, 0);
    for method in methods() {
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| fit(method, &documents).to_bytes())
        };
        assert!(on(1) == on(2) && on(2) == on(5), "{method}");
    }
}

#[test]
fn a_fit_that_is_stopped_resumes_to_the_same_bytes() {
    let (corpus, folder) = (corpus(&planted(3, 2_000, 6, 1)), tempfile::tempdir().unwrap());
    let (method, job) = (em(), Job::default().checkpoint(folder.path().join("saved")));
    let refusal = fit_in(&job, Method::Auto, &corpus).unwrap_err();
    assert!(refusal.to_string().contains("no long run of passes"), "{refusal}");
    let stop = |progress: Progress<'_>| match progress {
        Progress::Epoch(_) => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    };
    let stopped = fit_in(&job.clone().observe(stop), method, &corpus);
    assert!(matches!(stopped, Err(Error::Corpus(corpus::Error::Canceled))));
    let other = fit_in(&job, method, &common::corpus(&planted(3, 100, 6, 2))).unwrap_err();
    assert!(other.to_string().contains("other data"), "{other}");
    let job = job.observe(|progress| match progress {
        Progress::Epoch(epoch) if epoch.number == 1 => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    });
    let resumed = fit_in(&job, method, &corpus).expect("the first epoch is not run again");
    let unbroken = fit_in(&Job::default(), method, &corpus).unwrap();
    assert!(resumed.model.to_bytes() == unbroken.model.to_bytes() && resumed.history.len() > 1);
    assert!(evaluate(&resumed.model, &planted(3, 300, 300, 3)).accuracy() > 0.97);
}

#[test]
fn a_job_that_cannot_fit_is_refused_and_the_memory_that_it_names_is_enough() {
    for method in methods() {
        let corpus = corpus(&planted(50, 1000, 100, 4));
        let error = fit_in(&Job::default().max_memory(Bytes(1 << 20)), method, &corpus).unwrap_err();
        let Error::Corpus(corpus::Error::Memory { needed, .. }) = error else { panic!("{error}") };
        let tight = fit_in(&Job::default().max_memory(needed), method, &corpus).unwrap();
        assert!(tight.model == fit_in(&Job::default(), method, &corpus).unwrap().model);
    }
}

/// These are 40 MB of text, of which a sample is kept.
#[test]
fn suggestions_from_long_texts_are_refused_or_the_same_under_a_memory_limit() {
    let short = planted(4, 400, 0, 5);
    let picks = |job: Job| {
        let long = short.iter().map(|record| Ok(Record::new(format!("{}{}", record.body.text(), " ".repeat(100_000)))));
        let suggester = Suggester::new(long, &TextSettings::default(), 0, &job)?;
        let picks = suggester.suggest(None, &Default::default(), &Default::default(), 400)?;
        Ok(picks.iter().map(|pick| pick.0).collect::<Vec<_>>())
    };
    let all: Vec<usize> = picks(Job::default()).unwrap();
    assert!((251..=251 + 25).contains(&all.len()));
    assert_eq!(picks(Job::default().max_memory(Bytes(64 << 20))).unwrap(), all);
    let refused = picks(Job::default().max_memory(Bytes(40 << 20)));
    assert!(matches!(refused, Err(Error::Corpus(corpus::Error::Memory { .. }))));
}
