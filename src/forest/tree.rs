//! One grown tree, and the way down it.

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
}

impl Router {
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
