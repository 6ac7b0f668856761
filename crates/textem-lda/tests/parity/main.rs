//! Variational EM against reference values.

mod deviations;

#[test]
fn variational_em_matches_the_reference_values() {
    let deviations = deviations::deviations();
    assert_eq!(deviations.len(), 4);
    for (case, deviation, tolerance) in deviations {
        assert!(deviation <= tolerance, "{case}: off by {deviation:e}");
    }
}
