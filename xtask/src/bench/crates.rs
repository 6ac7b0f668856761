//! The crates' entry points, timed in this process on records that are in memory.

use std::collections::HashSet;
use std::path::Path;

use textem_corpus::{Corpus, CountFormat, Job, Record, TextSettings, Tokenizer, map_chunks};
use textem_lda::{EvalParams, Export, LdaModel, LdaParams, VemParams};
use textem_nb::{ClusterParams, EmParams, Method, NaiveBayes, NbParams, Suggester, Tagging, Targets};
use textem_read::{ReadOptions, Reader};
use textem_report::{ReportOptions, SharesOptions, class_shares, topic_shares};

use super::{Case, ONE_TEXT, Timings, fastest};

struct Bench<'a> {
    records: Vec<Record>,
    folder: &'a Path,
    job: Job,
}

pub(super) fn time(case: &Case, folder: &Path, timings: &mut Timings<'_>) -> anyhow::Result<()> {
    let records = Reader::open([&case.path], &ReadOptions::default())?.collect::<Result<_, _>>()?;
    let bench = Bench { records, folder, job: Job::default() };
    if timings.wants("corpus") {
        bench.corpus(timings)?;
    }
    if timings.wants("nb") {
        bench.classes(case, timings)?;
    }
    if timings.wants("lda") {
        bench.topics(case, timings)?;
    }
    Ok(())
}

impl Timings<'_> {
    fn time<T>(&mut self, job: &'static str, work: impl FnMut() -> anyhow::Result<T>) -> anyhow::Result<T> {
        let (seconds, result) = fastest(work)?;
        self.of(job).library = Some(seconds);
        Ok(result)
    }
}

impl Bench<'_> {
    fn records(&self) -> impl Iterator<Item = textem_corpus::Result<Record>> + Send {
        self.records.iter().cloned().map(Ok)
    }

    fn count(&self, settings: &TextSettings) -> anyhow::Result<Corpus> {
        Ok(Corpus::build(self.records(), settings, &self.job)?)
    }

    /// Runs `work` on every record, on all threads.
    fn each<W: Send, T>(
        &self,
        worker: impl Fn() -> W + Sync,
        work: impl Fn(&mut W, &Record) -> anyhow::Result<T> + Sync,
    ) -> anyhow::Result<Vec<W>> {
        let of_chunk = |worker: &mut W, chunk: textem_corpus::Chunk| {
            chunk.records.iter().try_for_each(|record| work(worker, record).map(std::hint::black_box).map(drop))
        };
        map_chunks(self.records(), &self.job, worker, of_chunk, Ok)
    }

    fn corpus(&self, timings: &mut Timings<'_>) -> anyhow::Result<()> {
        let settings = TextSettings { min_documents: Some(0), ..TextSettings::default() };
        let tokenizer = Tokenizer::new(&settings)?;
        timings.time("corpus build", || self.count(&settings))?;
        timings.time("corpus stats", || Ok(self.count(&settings)?.stats(20)?))?;
        timings.time("corpus tokens", || self.each(|| (), |(), record| Ok(tokenizer.tokens(&record.body.text()))))?;
        let path = self.folder.join("counts.mm");
        timings.time("corpus export", || Ok(self.count(&settings)?.export(CountFormat::MatrixMarket, &path)?)).map(drop)
    }

    fn classes(&self, case: &Case, timings: &mut Timings<'_>) -> anyhow::Result<()> {
        let (job, path) = (&self.job, self.folder.join("nb.textem"));
        let fit = |params: NbParams| Ok(params.check()?.fit(&self.count(&params.method.text_settings())?, job)?.model);
        let model: NaiveBayes = timings.time("nb fit", || fit(NbParams::default()))?;
        timings.time("nb fit, em", || {
            fit(NbParams::new(Method::Em(EmParams { max_iterations: 30, ..EmParams::default() })))
        })?;
        timings.time("nb fit, supervised", || fit(NbParams::new(Method::Supervised(Default::default()))))?;
        timings.time("nb fit, tags", || {
            let corpus = self.count(&Method::Auto.text_settings())?;
            Ok(NbParams::default().check()?.fit_with(&corpus, &Targets::tagged(&corpus, Tagging::Several, &[]), job)?)
        })?;
        let groups = ClusterParams { groups: Some(case.few_topics()), ..ClusterParams::default() };
        timings.time("nb cluster", || Ok(groups.fit(self.records(), job)?))?;
        model.save(&path)?;
        timings.time("nb load", || Ok(NaiveBayes::load(&path)?))?;
        timings.time("nb predict", || Ok(model.predict_all(&self.records)?))?;
        timings.time("nb predict, one text", || Ok(model.predict_text(ONE_TEXT)))?;
        timings.time("nb eval", || Ok(model.evaluate(self.records(), 0, job)?))?;
        timings.time("nb explain", || {
            self.each(
                || model.lexicon().encoder(),
                |encoder, record| Ok(model.explain(encoder.encode(record)?.row(), None)?),
            )
        })?;
        timings.time("nb suggest", || {
            let suggester = Suggester::new(self.records(), model.lexicon().settings(), 0, job)?;
            Ok(suggester.suggest(Some(&model), &HashSet::new(), &HashSet::new(), 20)?.len())
        })?;
        timings.time("nb update", || Ok(model.update(&Corpus::extend(self.records(), model.lexicon(), job)?, job)?))?;
        timings.time("nb shares", || Ok(class_shares(&model, self.records(), &SharesOptions::default(), job)?))?;
        let options = ReportOptions::default();
        timings.time("nb report", || Ok(textem_report::classifier(&model, self.records(), &options, job)?)).map(drop)
    }

    fn topics(&self, case: &Case, timings: &mut Timings<'_>) -> anyhow::Result<()> {
        let (job, path, exported) = (&self.job, self.folder.join("lda.textem"), self.folder.join("exported"));
        let count = || self.count(&TextSettings::for_topics());
        let fit = |params: LdaParams| Ok(params.check()?.fit(&count()?, job)?.model);
        let model: LdaModel = timings.time("lda fit", || fit(LdaParams::new(case.topics)))?;
        timings.time("lda fit, no k", || Ok(LdaParams::new(1).check()?.pick_topics(&count()?, job)?))?;
        let method = textem_lda::Method::Vem(VemParams::default());
        let vem = timings
            .time("lda fit, vem", || fit(LdaParams { method: method.clone(), ..LdaParams::new(case.few_topics()) }))?;
        timings.time("lda sweep", || Ok(LdaParams::new(1).check()?.sweep(&count()?, &[5, 10], 2, job)?))?;
        model.save(&path)?;
        timings.time("lda load", || Ok(LdaModel::load(&path)?))?;
        timings.time("lda topics", || Ok(model.top_words(10)))?;
        timings.time("lda infer", || Ok(model.infer_each(self.records(), job, |_| Ok(()))?))?;
        timings.time("lda infer, one text", || Ok(model.infer_text(ONE_TEXT)))?;
        timings.time("lda eval", || Ok(model.evaluate(self.records(), &EvalParams::default(), job)?))?;
        timings
            .time("lda update", || Ok(model.update(&Corpus::extend(self.records(), model.lexicon(), job)?, job)?))?;
        timings.time("lda shares", || Ok(topic_shares(&model, self.records(), &SharesOptions::default(), job)?))?;
        timings.time("lda report", || {
            Ok(textem_report::topics(&model, self.records(), &ReportOptions::default(), job)?)
        })?;
        timings.time("lda export", || Ok(vem.export(Export::LdaC, &exported, None, job)?))?;
        timings
            .time("lda import", || {
                Ok(LdaModel::import(std::slice::from_ref(&exported), None, &ReadOptions::default())?)
            })
            .map(drop)
    }
}
