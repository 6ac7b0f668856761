//! Class shares that the user knows.

use serde::{Deserialize, Serialize};
use textem_corpus::SettingError;
use textem_corpus::internal::require;

/// Shares that were rounded may add up to this much more or less than 1.
const ROUNDING: f64 = 0.021;

/// For each class, its share of the documents if that is known. It may end before the last class.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct KnownShares(pub Vec<Option<f64>>);

impl KnownShares {
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Option::is_none)
    }

    /// Fails unless they leave something to the others of so many classes, or add up to 1 if there are none.
    pub fn check(&self, classes: usize) -> Result<(), SettingError> {
        let given = || self.0.iter().flatten();
        given().try_for_each(|&share| require("shares", share, share > 0.0 && share < 1.0, "above 0 and below 1"))?;
        let sum: f64 = given().sum();
        match given().count() < classes {
            true => {
                require("shares", format!("{sum:.3}"), sum < 1.0, "under 1 in all, to leave some to the other classes")
            }
            false => require("shares", format!("{sum:.3}"), (sum - 1.0).abs() < ROUNDING, "1 in all"),
        }
    }

    /// Puts them in place of `estimated` shares. The other classes divide what is left as they did before.
    pub fn impose(&self, estimated: &mut [f64]) {
        if self.is_empty() {
            return;
        }
        let known = |class: usize| self.0.get(class).copied().flatten();
        let others: f64 =
            (0..estimated.len()).filter(|&class| known(class).is_none()).map(|class| estimated[class]).sum();
        // A class that came after the shares were given needs some too.
        let left = Some(1.0 - self.0.iter().flatten().sum::<f64>()).filter(|&left| left > 1e-6).unwrap_or(others);
        for (class, share) in estimated.iter_mut().enumerate() {
            *share = known(class).unwrap_or(*share * left / others.max(f64::MIN_POSITIVE));
        }
        let sum: f64 = estimated.iter().sum();
        estimated.iter_mut().for_each(|share| *share /= sum);
    }
}
