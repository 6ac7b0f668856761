//! The textbook methods give the reference values.

mod deviations;

#[test]
fn every_case_is_within_its_tolerance() {
    let deviations = deviations::deviations();
    assert_eq!(deviations.len(), 4);
    for (case, deviation, tolerance) in deviations {
        println!("{case}: {deviation:e}");
        assert!(deviation <= tolerance, "{case}: off by {deviation}");
    }
}
