//! New names for classes. Classes that end with one name are merged.

use std::sync::Arc;

use textem_corpus::internal::{listed, require};
use textem_corpus::{Cell, SettingError};

use super::{NaiveBayes, Parameters};
use crate::rows::renumbered;
use crate::textbook::Counts;
use crate::training::KnownShares;
use crate::{Estimate, Hits, ModelError, Result, Targets, Training};

/// Adds up the values of the classes that get one number.
pub(crate) fn summed<T: Copy + Default + std::ops::AddAssign>(values: &[T], numbers: &[usize]) -> Vec<T> {
    let mut sums = vec![T::default(); numbers.iter().max().map_or(0, |last| last + 1)];
    values.iter().zip(numbers).for_each(|(&value, &number)| sums[number] += value);
    sums
}

impl NaiveBayes {
    /// The same model with these (old, new) names, all changed at once. A merged class has the sum of its parts'
    /// probabilities, or for the textbook methods, of their counts.
    pub fn renamed(&self, changes: &[(Cell, Cell)]) -> Result<Self> {
        let mut names: Vec<Option<&Cell>> = vec![None; self.classes.len()];
        for (old, new) in changes {
            let choices = || listed(self.classes.iter().map(Cell::text));
            let unknown = || SettingError::Unknown { setting: "class", given: old.to_string(), choices: choices() };
            let earlier = names[self.class_of(old).ok_or_else(unknown)?].replace(new);
            require("class", format!("{:?} twice", old.text()), earlier.is_none(), "renamed once")?;
            require("class", "an empty name", !new.is_blank(), "given a name")?;
        }
        let mut targets = Targets::default();
        let numbers: Vec<usize> =
            names.iter().zip(&self.classes).map(|(new, old)| targets.class(new.unwrap_or(old))).collect();
        let (mut parameters, mut training, mut seen) =
            (self.parameters.clone(), self.training.clone(), self.seen.clone());
        if targets.classes.len() < numbers.len() {
            if targets.classes.len() == 1 && !self.is_multi_label() {
                return Err(ModelError::LastClass.into());
            }
            seen.renumber(&numbers);
            parameters = match &self.parameters {
                Parameters::Textbook(_, None) => return Err(ModelError::NoCounts.into()),
                Parameters::Textbook(_, Some(counts)) => {
                    let counts = Counts {
                        words: renumbered(&counts.words, &numbers),
                        classes: summed(&counts.classes, &numbers),
                    };
                    Parameters::Textbook(counts.to_logs(self.params.method.options().bayes.smoothing), Some(counts))
                }
                Parameters::Auto(linear, memory) => Parameters::Auto(linear.merged(&numbers), memory.merged(&numbers)),
            };
            training = self.merged_training(&numbers, targets.classes.len());
        }
        Ok(Self::new(self.params, Arc::clone(&self.lexicon), targets.classes, parameters, training, seen))
    }

    /// The estimate is counted again from the held-out verdicts, if those are the ones that it was made of.
    fn merged_training(&self, numbers: &[usize], classes: usize) -> Training {
        let recount = |earlier: &Estimate| {
            let mut estimate = Estimate { classes: vec![Hits::default(); classes], ..Estimate::default() };
            let verdicts =
                self.seen.traces().filter_map(|trace| Some((numbers[trace.given?], numbers[trace.verdict?.class])));
            if earlier.random.is_none() && self.training.updates == 0 {
                verdicts.for_each(|(given, verdict)| estimate.classes[given].add(given == verdict));
                estimate.shares = earlier.shares.as_ref().map(|shares| summed(shares, numbers));
                (estimate.copies, estimate.documents) = (earlier.copies, earlier.documents);
            }
            estimate
        };
        let mut known = vec![Some(0.0); classes];
        for (class, &number) in numbers.iter().enumerate() {
            let own = self.training.known_shares.0.get(class).copied().flatten();
            known[number] = known[number].zip(own).map(|(sum, own)| sum + own);
        }
        Training {
            class_sizes: summed(&self.training.class_sizes, numbers),
            estimate: self.training.estimate.as_ref().map(recount),
            known_shares: KnownShares(known),
            ..self.training.clone()
        }
    }
}
