//! Places topics on a map: alike ones near each other, with areas that show their sizes, and no overlap.

use std::f64::consts::PI;

use textem_math::top;

/// The map's width and height, as in its `viewBox`.
const SIZE: [f64; 2] = [100.0, 80.0];
/// The part of the map that circles cover.
const COVERED: f64 = 0.42;
const RADII: (f64, f64) = (0.3, 24.0);
/// The map holds so many of the largest topics.
const MOST: usize = 1000;
/// Each topic is drawn to so many others.
const NEIGHBORS: usize = 8;
const ROUNDS: usize = 300;

#[derive(Clone, Copy, Debug)]
pub struct Circle {
    pub x: f64,
    pub y: f64,
    pub radius: f64,
}

/// Each topic's circle, if it is on the map.
pub fn circles(shares: &[f64], similarity: impl Fn(usize, usize) -> f64) -> Vec<Option<Circle>> {
    let topics = top(shares.iter().copied(), MOST);
    let mut points = embed(topics.len(), |a, b| similarity(topics[a], topics[b]));
    let largest = topics.first().map_or(1.0, |&topic| shares[topic]);
    let scale = (COVERED * SIZE[0] * SIZE[1] / PI).sqrt().min(RADII.1 / largest.sqrt());
    let radii: Vec<f64> = topics.iter().map(|&topic| (scale * shares[topic].sqrt()).max(RADII.0)).collect();
    spread(&mut points);
    separate(&mut points, &radii);
    let mut circles = vec![None; shares.len()];
    for ((topic, [x, y]), radius) in topics.into_iter().zip(points).zip(radii) {
        circles[topic] = Some(Circle { x, y, radius });
    }
    circles
}

/// t-SNE (van der Maaten and Hinton, 2008), with affinities that fall with a neighbor's rank. It starts from a spiral.
fn embed(count: usize, similarity: impl Fn(usize, usize) -> f64) -> Vec<[f64; 2]> {
    let mut links = Vec::new();
    for a in 0..count {
        let nearest = top((0..count).map(|b| if a == b { f64::NAN } else { similarity(a, b) }), NEIGHBORS);
        links.extend(nearest.into_iter().zip(1..).map(|(b, rank)| (a, b, f64::from(rank).powf(-1.5))));
    }
    let affinity: f64 = links.iter().map(|link| link.2).sum();
    let spiral = |place: usize| {
        let (sine, cosine) = (place as f64 * PI * (3.0 - 5_f64.sqrt())).sin_cos();
        [cosine, sine].map(|part| part * ((place + 1) as f64 / count as f64).sqrt())
    };
    let (mut points, mut speeds): (Vec<_>, _) = ((0..count).map(spiral).collect(), vec![[0.0; 2]; count]);
    for round in 0..if count > 1 { ROUNDS } else { 0 } {
        let exaggeration = if round < ROUNDS / 3 { 2.0 } else { 1.0 };
        let (mut pulls, mut pushes, mut nearness) = (vec![[0.0; 2]; count], vec![[0.0; 2]; count], 0.0);
        for &(a, b, weight) in &links {
            let (offset, square) = between(points[a], points[b]);
            part(&mut pulls, a, b, offset, -exaggeration * weight / affinity / (1.0 + square));
        }
        for a in 0..count {
            for b in 0..a {
                let (offset, square) = between(points[a], points[b]);
                let kernel = 1.0 / (1.0 + square);
                nearness += kernel;
                part(&mut pushes, a, b, offset, kernel * kernel);
            }
        }
        for (place, axis) in (0..count).flat_map(|place| [(place, 0), (place, 1)]) {
            let force = pulls[place][axis] + pushes[place][axis] / nearness;
            speeds[place][axis] = 0.8 * speeds[place][axis] + 0.2 * count as f64 * force;
            points[place][axis] += speeds[place][axis];
        }
    }
    points
}

/// Stretches the points over the map, halfway to an even spacing on each axis.
fn spread(points: &mut [[f64; 2]]) {
    for (axis, size) in SIZE.into_iter().enumerate() {
        let order = top(points.iter().map(|point| -point[axis]), points.len());
        let (low, high) = (points[order[0]][axis], points[order[order.len() - 1]][axis]);
        for (rank, &place) in order.iter().enumerate() {
            let own = if high > low { (points[place][axis] - low) / (high - low) } else { 0.5 };
            let even = (rank as f64 + 0.5) / order.len() as f64;
            points[place][axis] = size * (0.06 + 0.88 * (own + even) / 2.0);
        }
    }
}

/// Pushes circles apart, and into the map, until none overlap.
fn separate(points: &mut [[f64; 2]], radii: &[f64]) {
    let gap = 3.0 / (points.len() as f64).sqrt();
    for _ in 0..ROUNDS {
        let mut crowded = false;
        for a in 0..points.len() {
            for b in 0..a {
                let ((offset, square), room) = (between(points[a], points[b]), radii[a] + radii[b] + gap);
                if square < (room - gap / 2.0).powi(2) {
                    let distance = square.sqrt().max(1e-9);
                    part(points, a, b, offset, (room - distance) / distance / 2.0);
                    crowded = true;
                }
            }
        }
        for (point, radius) in points.iter_mut().zip(radii) {
            let inside = [0, 1].map(|axis| point[axis].clamp(radius + 1.0, SIZE[axis] - radius - 1.0));
            crowded |= std::mem::replace(point, inside) != inside;
        }
        if !crowded {
            break;
        }
    }
}

/// The offset from `b` to `a`, and its squared length.
fn between(a: [f64; 2], b: [f64; 2]) -> ([f64; 2], f64) {
    let offset = [a[0] - b[0], a[1] - b[1]];
    (offset, offset[0] * offset[0] + offset[1] * offset[1])
}

/// Moves `a` along an offset, and `b` against it.
fn part(points: &mut [[f64; 2]], a: usize, b: usize, offset: [f64; 2], amount: f64) {
    for (axis, length) in offset.into_iter().enumerate() {
        points[a][axis] += amount * length;
        points[b][axis] -= amount * length;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn distance(a: &Circle, b: &Circle) -> f64 {
        (a.x - b.x).hypot(a.y - b.y)
    }

    #[test]
    fn circles_stay_on_the_map_and_apart() {
        for count in [1, 2, 3, 20, 100] {
            let total: f64 = (1..=count).map(|rank| 1.0 / f64::from(rank)).sum();
            let shares: Vec<f64> = (1..=count).map(|rank| 1.0 / f64::from(rank) / total).collect();
            let circles: Vec<Circle> = circles(&shares, |_, _| 0.5).into_iter().map(Option::unwrap).collect();
            for (place, a) in circles.iter().enumerate() {
                assert!((a.radius..SIZE[0] - a.radius).contains(&a.x) && (a.radius..SIZE[1] - a.radius).contains(&a.y));
                assert!(circles[..place].iter().all(|b| distance(a, b) > a.radius + b.radius), "{count} topics");
            }
        }
    }

    #[test]
    fn alike_topics_are_neighbors() {
        let circles = circles(&[1.0 / 24.0; 24], |a, b| if a % 4 == b % 4 { 0.6 } else { 0.1 });
        for a in 0..24 {
            let away = |b: &usize| distance(&circles[a].unwrap(), &circles[*b].unwrap());
            let nearest = (0..24).filter(|&b| b != a).min_by(|b, c| away(b).total_cmp(&away(c)));
            assert_eq!(nearest.unwrap() % 4, a % 4);
        }
    }
}
