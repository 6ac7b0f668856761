//! Joins groups two by two, the most alike first.

use textem_math::add_scaled;
use textem_math::kernels::dot;

use super::Directions;

pub(crate) struct Tree {
    /// The groups, and then each join, with the groups under it.
    pub nodes: Vec<Vec<usize>>,
    /// The two nodes of each join.
    pub joins: Vec<[usize; 2]>,
}

impl Tree {
    /// For the unlabeled rows in so many groups. With a `power` of 1, small groups are joined first, as by Ward's rule.
    pub fn of(directions: &Directions, group_of: &[usize], count: usize, power: f32) -> Self {
        let members = directions.unlabeled.clone().map(|row| (row, group_of[row]));
        let (mut sums, mut sizes) = (directions.sums(members.clone(), 2 * count - 1), vec![1e-3_f32; 2 * count - 1]);
        members.for_each(|(_, group)| sizes[group] += 1.0);
        let mut tree = Self { nodes: (0..count).map(|group| vec![group]).collect(), joins: Vec::new() };
        // Each open node's nearest one, with the cost. Only a join can change it.
        let mut open: Vec<(usize, Option<(f32, usize)>)> = (0..count).map(|node| (node, None)).collect();
        for node in count..2 * count - 1 {
            let link = |a: usize, b: usize| {
                let along = |a: usize, b: usize| dot(sums.row(a), sums.row(b));
                let cosine = along(a, b) / (along(a, a) * along(b, b)).sqrt().max(1e-9);
                ((1.0 - cosine) * (sizes[a] * sizes[b] / (sizes[a] + sizes[b])).powf(power), b)
            };
            let nodes: Vec<usize> = open.iter().map(|open| open.0).collect();
            for (own, nearest) in open.iter_mut().filter(|open| open.1.is_none()) {
                let others = nodes.iter().filter(|&other| other != own);
                *nearest = others.map(|&other| link(*own, other)).min_by(|a, b| a.0.total_cmp(&b.0));
            }
            let links = open.iter().filter_map(|&(own, nearest)| Some((own, nearest?)));
            let (own, (_, other)) = links.min_by(|a, b| a.1.0.total_cmp(&b.1.0)).expect("two nodes are open");
            let pair = [own, other];
            open.retain(|open| !pair.contains(&open.0));
            open.iter_mut().for_each(|open| _ = open.1.take_if(|nearest| pair.contains(&nearest.1)));
            open.push((node, None));
            for part in pair {
                let sum = sums.row(part).to_vec();
                add_scaled(sums.row_mut(node), &sum, 1.0);
                sizes[node] += sizes[part];
            }
            tree.nodes.push(pair.map(|part| tree.nodes[part].clone()).concat());
            tree.joins.push(pair);
        }
        tree
    }

    /// For each group, its number among the `count` nodes that are left by the first joins.
    pub fn cut(&self, count: usize) -> Vec<usize> {
        let (groups, joins) = (self.joins.len() + 1, &self.joins[..self.joins.len() + 1 - count]);
        let (mut is_open, mut numbers) = (vec![true; groups + joins.len()], vec![0; groups]);
        joins.iter().flatten().for_each(|&node| is_open[node] = false);
        let open = self.nodes.iter().zip(is_open).filter(|node| node.1).enumerate();
        open.for_each(|(number, (groups, _))| groups.iter().for_each(|&group| numbers[group] = number));
        numbers
    }
}
