//! `cargo xtask parity`. The comparisons are the tests' own.

#[path = "../../crates/textem-lda/tests/parity/deviations.rs"]
mod lda;
#[path = "../../crates/textem-nb/tests/parity/deviations.rs"]
mod nb;

pub fn run() -> anyhow::Result<()> {
    let deviations = [nb::deviations(), lda::deviations()].concat();
    println!("{:64} {:>9} {:>9}", "case", "deviation", "tolerance");
    deviations.iter().for_each(|(case, deviation, tolerance)| println!("{case:64} {deviation:9.1e} {tolerance:9.0e}"));
    anyhow::ensure!(
        deviations.iter().all(|(_, deviation, tolerance)| deviation <= tolerance),
        "a case is past its tolerance"
    );
    Ok(())
}
