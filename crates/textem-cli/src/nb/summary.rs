//! What a fit found, and what a model holds, in words.

use textem_nb::{Accuracy, Estimate, Fit, Hits, Method, NaiveBayes};

use crate::output::{Value, lined_up, row};

/// A summary lists no more classes than this.
const LISTED: usize = 40;
/// Nor more groups that no label covers.
const LISTED_GROUPS: usize = 5;

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

pub fn range((low, high): (f64, f64)) -> String {
    format!("{:.0}% to {:.0}%", (100.0 * low).floor(), (100.0 * high).ceil())
}

pub fn describe(fit: &Fit) -> String {
    let (model, training) = (&fit.model, fit.model.training());
    let mut lines = vec![format!(
        "Fitted {} classes on {} labeled and {} unlabeled documents, by method {}.\n",
        model.classes().len(),
        training.labeled(),
        training.unlabeled,
        model.params().method
    )];
    lines.push(classes(model));
    lines.push(String::new());
    lines.extend(model.catch_all().map(|class| {
        format!(
            "Class {:?} stands for everything else: its labeled documents have no subject in common.",
            model.classes()[class].text()
        )
    }));
    lines.extend(uncovered(model));
    lines.extend(
        (fit.corrected > 0)
            .then(|| format!("{} labels were replaced by a later one for the same text.", fit.corrected)),
    );
    if let Some(last) = fit.history.last().filter(|_| matches!(model.params().method, Method::Em(_))) {
        lines.push(format!("EM ran {} iterations, to a log posterior of {:.1}.", last.number, last.objective));
    }
    match &training.estimate {
        Some(estimate) if !estimate.is_telling() && training.updates > 0 => lines.push(
            "Cannot tell the accuracy, nor check the probabilities: the model has changed since its labels were held out. \
             Add ten new labels, or measure it with `textem nb eval`."
                .into(),
        ),
        Some(estimate) => lines.extend([accuracy(estimate)].into_iter().chain(baseline(model, estimate)).chain(effect(estimate)).chain(vector_effect(model, estimate))),
        None => lines.push(
            "This method holds no label out, and its probabilities are overconfident. \
             Measure it on other documents with `textem nb eval`."
                .into(),
        ),
    }
    lines.join("\n")
}

fn uncovered(model: &NaiveBayes) -> Option<String> {
    let groups = model.uncovered(6);
    let share = percent(groups.iter().map(|group| group.share).sum());
    let rows = groups.iter().take(LISTED_GROUPS).map(|group| {
        row![
            format!("{:>5}", percent(group.share)),
            Value::Words(group.words.iter().map(|&word| word.into()).collect())
        ]
    });
    let table = lined_up(&["share", "telling words"], rows.collect());
    (!groups.is_empty()).then(|| {
        format!("No label covers about {share} of the documents; `textem nb suggest` asks about them. The largest groups:\n{table}\n")
    })
}

pub fn classes(model: &NaiveBayes) -> String {
    let (training, shares) = (model.training(), model.corpus_shares());
    let rows = model.telling_words(6).into_iter().take(LISTED).enumerate().map(|(class, words)| {
        let mut row =
            row![model.classes()[class].clone(), training.class_sizes[class], format!("{:>5}", percent(shares[class]))];
        row.extend(training.estimate.as_ref().map(|estimate| match estimate.classes[class] {
            Hits { total: 0, .. } => "-".into(),
            hits => format!("{}/{} ({})", hits.right, hits.total, range(hits.held_out_interval())).into(),
        }));
        row.push(Value::Words(words.iter().map(|word| word.word.into()).collect()));
        row
    });
    let mut headers = vec!["class", "labels", "share", "telling words"];
    if training.estimate.is_some() {
        headers.insert(3, "right when held out");
    }
    let more = model.classes().len().saturating_sub(LISTED);
    lined_up(&headers, rows.collect())
        + &if more > 0 { format!("\nand {more} more classes; see `textem nb explain`") } else { String::new() }
}

/// Textbook EM can drift until one class has swallowed the others.
pub fn collapse(model: &NaiveBayes) -> Option<String> {
    let (training, shares) = (model.training(), model.prior());
    let labeled = |class: usize| training.class_sizes[class] as f64 / training.labeled().max(1) as f64;
    let class =
        (0..shares.len()).find(|&class| shares[class] > 0.5 && 1.0 - shares[class] < 0.2 * (1.0 - labeled(class)))?;
    matches!(model.params().method, Method::Em(_)).then(|| {
        format!(
            "EM put {} of the documents in class {:?}; if that is wrong, use --method auto",
            percent(shares[class]),
            model.classes()[class].text()
        )
    })
}

pub fn accuracy(estimate: &Estimate) -> String {
    let Accuracy { value, interval, hits, .. } = estimate.accuracy();
    match hits.total {
        0 => "Too few labels to tell the accuracy: none could be held out.".into(),
        total if !estimate.is_telling() => {
            format!("Too few labels to tell the accuracy: {} of {total} held-out labels were right.", hits.right)
        }
        total if let Some((tags, _)) = &estimate.tags => format!(
            "Held-out F1: {:.3} micro and {:.3} macro, from {total} documents. {} have exactly their labels (95% interval {}).",
            tags.micro_f1(),
            tags.macro_f1(),
            percent(value),
            range(interval)
        ),
        total => format!(
            "Held-out accuracy: {} (95% interval {}), from {total} labels{}.",
            percent(value),
            range(interval),
            match estimate {
                Estimate { random: Some(_), .. } => " that were picked at random",
                Estimate { shares: Some(_), .. } => ", with each class at its share",
                _ => "",
            }
        ),
    }
}

fn baseline(model: &NaiveBayes, estimate: &Estimate) -> Option<String> {
    let (class, share) = model.baseline();
    (estimate.is_telling() && !model.is_multi_label())
        .then(|| format!("Always guessing {:?} gives {}.", model.classes()[class].text(), percent(share)))
}

fn effect(estimate: &Estimate) -> Option<String> {
    let effect = estimate.unlabeled?;
    let alone = percent(effect.accuracy_without());
    Some(match effect.helped() {
        _ if !estimate.is_telling() => "Too few labels to tell whether the unlabeled text helped.".into(),
        Some(true) => format!("The unlabeled text helped: the labels alone give {alone}."),
        Some(false) => format!("The unlabeled text did not help: the labels alone give {alone}."),
        None => format!("The labels alone give {alone}, too close to tell whether the unlabeled text helped."),
    })
}

fn vector_effect(model: &NaiveBayes, estimate: &Estimate) -> Option<String> {
    let (effect, has_encoder) = (estimate.vectors?, model.lexicon().vectors()?.identity().is_some());
    let (alone, source) = (percent(effect.accuracy_without()), if has_encoder { "encoder" } else { "vectors" });
    let alone =
        if model.is_multi_label() { format!("give {alone} exactly their labels") } else { format!("give {alone}") };
    let points = 100.0 * (estimate.accuracy().value - effect.accuracy_without());
    Some(match effect.helped() {
        _ if !estimate.is_telling() => format!("Too few labels to tell what the {source} added."),
        Some(true) if points > 0.0 => format!("The {source} added {points:.1} points: the words alone {alone}."),
        Some(false) if points < 0.0 => format!("The {source} did not help: the words alone {alone}."),
        _ => format!("The words alone {alone}, too close to tell whether the {source} helped."),
    })
}

/// The fields of `textem info`.
pub fn info(model: &NaiveBayes) -> Vec<(&'static str, Value)> {
    let (training, method) = (model.training(), model.params().method);
    let mut fields = vec![
        ("method", method.name().into()),
        ("classes", Value::Words(model.classes().iter().map(ToString::to_string).collect())),
        ("multi_label", model.is_multi_label().into()),
        ("labeled", training.labeled().into()),
        ("unlabeled", training.unlabeled.into()),
    ];
    if let Some(estimate) = &training.estimate {
        let Accuracy { value, interval: (low, high), hits, .. } = estimate.accuracy();
        let known = |value| Value::from((hits.total > 0).then_some(value));
        fields.extend([
            ("held_out", hits.total.into()),
            ("accuracy", known(value)),
            ("accuracy_low", known(low)),
            ("accuracy_high", known(high)),
            ("micro_f1", estimate.tags.as_ref().filter(|_| hits.total > 0).map(|tags| tags.0.micro_f1()).into()),
            ("baseline", (!model.is_multi_label()).then(|| model.baseline().1).into()),
            ("catch_all", model.catch_all().map(|class| model.classes()[class].clone()).unwrap_or_default().into()),
            ("unlabeled_helped", estimate.unlabeled.and_then(|effect| effect.helped()).into()),
        ]);
        let alone = estimate.vectors.filter(|_| hits.total > 0).map(|effect| effect.accuracy_without());
        fields.extend(alone.map(|alone| ("accuracy_of_words", alone.into())));
    }
    if let Some(vectors) = model.lexicon().vectors() {
        fields.extend(vectors.identity().map(|encoder| ("encoder", encoder.name.as_str().into())));
        fields.extend(vectors.column().map(|column| ("embedding_column", column.into())));
        fields.push(("dimensions", vectors.dimensions().into()));
    }
    fields.push(("shares", super::json(model.corpus_shares().into())));
    let vectors = if model.lexicon().vectors().is_some() { ", and sums of vectors" } else { "" };
    fields.push(("keeps", format!("the word counts of each class{vectors}, for updates").into()));
    fields
}
