//! One grown tree, and the way down it.

use wide::u16x8;

use super::Ranked;

/// Up to this many nodes, passing every subject by every node beats following each one's path.
const FEW_NODES: usize = 400;

/// A subject goes to `left` if its level of `feature` is at most `cut`, and else to `left + 1`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Node {
    pub feature: u32,
    pub cut: u16,
    /// 0 in a leaf.
    pub left: u32,
    /// Draws in the node.
    pub size: f32,
    pub prediction: f32,
}

/// Children come after their parents; the root is first.
#[derive(Debug, Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    /// How often each subject was drawn.
    pub counts: Vec<u32>,
    pub out_of_bag: Vec<u32>,
}

/// Finds the leaves of many subjects, with memory that is reused from tree to tree.
#[derive(Default)]
pub(super) struct Router {
    leaves: Vec<u32>,
    /// A position among the out-of-bag subjects, and the node reached.
    travelling: Vec<(u32, u32)>,
    /// The node that each subject has reached, in a tree of few nodes.
    reached: Vec<u16>,
}

impl Router {
    /// Shows `arrive` each out-of-bag subject and its leaf.
    #[inline]
    pub fn route(&mut self, tree: &Tree, ranked: &Ranked, mut arrive: impl FnMut(usize, usize)) {
        let subjects = &tree.out_of_bag[..];
        if tree.nodes.len() > FEW_NODES {
            let level =
                |position: usize, feature| ranked.rank(feature, subjects[position] as usize);
            for (&subject, &leaf) in
                subjects
                    .iter()
                    .zip(self.leaves(&tree.nodes, subjects.len(), level))
            {
                arrive(subject as usize, leaf as usize);
            }
            return;
        }
        self.reached.clear();
        self.reached.resize(ranked.padded_subjects(), 0);
        let reached = self.reached.as_chunks_mut::<8>().0;
        for (index, node) in (0..).zip(&tree.nodes).filter(|(_, node)| node.left > 0) {
            let [here, cut, to_left] =
                [index, node.cut, node.left as u16 - index].map(u16x8::splat);
            for (reached, &levels) in reached
                .iter_mut()
                .zip(ranked.padded(node.feature as usize).as_chunks().0)
            {
                let at = u16x8::from(*reached);
                // A true comparison is all ones, so subtracting it adds 1.
                *reached = (at + (at.simd_eq(here) & (to_left - u16x8::from(levels).simd_gt(cut))))
                    .to_array();
            }
        }
        let reached = &self.reached[..];
        subjects
            .iter()
            .for_each(|&subject| arrive(subject as usize, reached[subject as usize].into()));
    }

    /// The leaves of `count` subjects, given each one's `level(position, feature)`.
    ///
    /// Everyone moves one step a round: walking each subject down in turn would cost a
    /// mispredicted branch and a chain of dependent loads apiece.
    #[inline]
    pub fn leaves(
        &mut self,
        nodes: &[Node],
        count: usize,
        level: impl Fn(usize, usize) -> u16,
    ) -> &[u32] {
        self.leaves.resize(count, 0);
        self.travelling.resize(count, (0, 0));
        let leaves = &mut self.leaves[..count];
        let travelling = &mut self.travelling[..count];
        let root = nodes[0];
        if root.left == 0 {
            leaves.fill(0);
            return leaves;
        }
        let mut step = |position: u32, node: Node| {
            let right = level(position as usize, node.feature as usize) > node.cut;
            let next = node.left + u32::from(right);
            leaves[position as usize] = next;
            (
                (position, next),
                usize::from(nodes[next as usize].left != 0),
            )
        };
        let mut left_to_go = 0;
        for position in 0..count {
            let (moved, goes_on) = step(position as u32, root);
            travelling[left_to_go] = moved;
            left_to_go += goes_on;
        }
        while left_to_go > 0 {
            let round = &mut travelling[..left_to_go];
            left_to_go = 0;
            for index in 0..round.len() {
                let (position, node) = round[index];
                let (moved, goes_on) = step(position, nodes[node as usize]);
                round[left_to_go] = moved;
                left_to_go += goes_on;
            }
        }
        leaves
    }
}
