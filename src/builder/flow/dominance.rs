//! Whether one block of the graph as it was given lies on every path to another.

use super::{BlockId, Flow};

const UNREACHED: usize = usize::MAX;

impl Flow {
    /// The index of the first pair whose second block can be reached without passing its first.
    pub fn first_not_dominated(
        &self,
        mut pairs: impl ExactSizeIterator<Item = [BlockId; 2]>,
    ) -> Option<usize> {
        if pairs.len() == 0 {
            return None;
        }
        let (number_of, parents, edges) = self.search();
        let (dominators, count) = (dominators(&parents, edges), parents.len());
        // Each block's descendants get the numbers right after its own.
        let mut sizes = vec![1; count];
        (1..count).rev().for_each(|node| sizes[dominators[node]] += sizes[node]);
        let (mut starts, mut next_free) = (vec![0; count], vec![1; count]);
        for node in 1..count {
            starts[node] = next_free[dominators[node]];
            next_free[dominators[node]] += sizes[node];
            next_free[node] = starts[node] + 1;
        }
        pairs.position(|pair| match pair.map(|block| number_of[block.0 as usize]) {
            [_, UNREACHED] => false,
            [UNREACHED, _] => true,
            [first, second] => {
                !(starts[first]..starts[first] + sizes[first]).contains(&starts[second])
            }
        })
    }

    /// Numbers the blocks in preorder. Returns each block's number, each number's parent in the
    /// search, and the edges as a target and a source.
    fn search(&self) -> (Vec<usize>, Vec<usize>, Vec<(usize, usize)>) {
        let mut number_of = vec![UNREACHED; self.graph.blocks.len()];
        let (mut parents, mut edges, mut stack) = (Vec::new(), Vec::new(), vec![(BlockId(0), 0)]);
        while let Some((block, source)) = stack.pop() {
            let number = &mut number_of[block.0 as usize];
            if *number == UNREACHED {
                *number = parents.len();
                parents.push(source);
                stack.extend(self.graph.edges_of(block).iter().map(|edge| (edge.target, *number)));
            }
            edges.push((*number, source));
        }
        (number_of, parents, edges)
    }
}

/// Lengauer and Tarjan's method, which needs no reducible graph and is almost linear on any.
fn dominators(parents: &[usize], mut edges: Vec<(usize, usize)>) -> Vec<usize> {
    let count = parents.len();
    let mut forest = Forest {
        ancestors: parents.to_vec(),
        semidominators: (0..count).collect(),
        least: (0..count).collect(),
        path: Vec::new(),
    };
    // For each node, a list of those whose semidominator it is.
    let (mut first, mut next) = (vec![UNREACHED; count], vec![UNREACHED; count]);
    let mut dominators = vec![0; count];
    edges.sort_unstable();
    for node in (0..count).rev() {
        let mut waiting = first[node];
        while waiting != UNREACHED {
            let least = forest.least_up_to(node, waiting);
            dominators[waiting] = if forest.semidominators[least] < node { least } else { node };
            waiting = next[waiting];
        }
        let mut own = node;
        while let Some((_, source)) = edges.pop_if(|edge| edge.0 == node) {
            let least = forest.least_up_to(node, source);
            own = own.min(forest.semidominators[least]);
        }
        forest.semidominators[node] = own;
        next[node] = std::mem::replace(&mut first[own], node);
    }
    for node in 1..count {
        if dominators[node] != forest.semidominators[node] {
            dominators[node] = dominators[dominators[node]];
        }
    }
    dominators
}

/// The tree of the search, with paths shortened as they are climbed.
struct Forest {
    ancestors: Vec<usize>,
    semidominators: Vec<usize>,
    /// The node with the least semidominator from each one up to, but without, its ancestor.
    least: Vec<usize>,
    path: Vec<usize>,
}

impl Forest {
    /// The same among the ancestors of `node` that come after `limit`.
    fn least_up_to(&mut self, limit: usize, node: usize) -> usize {
        let mut top = node;
        while self.ancestors[top] > limit {
            self.path.push(top);
            top = self.ancestors[top];
        }
        while let Some(below) = self.path.pop() {
            let above = self.ancestors[below];
            if self.semidominators[self.least[above]] < self.semidominators[self.least[below]] {
                self.least[below] = self.least[above];
            }
            self.ancestors[below] = self.ancestors[above];
        }
        self.least[node]
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Block, BlockId, Edge, Flow};

    #[test]
    fn a_block_dominates_what_cannot_be_reached_without_it() {
        const COUNT: u32 = 9;
        for seed in 0..500u32 {
            let target = |edge: u32| {
                let mixed = (seed * 32 + edge).wrapping_mul(0x9e37_79b9);
                BlockId((mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) / 0x1_0000 % COUNT)
            };
            let mut flow = Flow::default();
            for block in 0..COUNT {
                let edges = [0, 1].map(|it| Edge { target: target(2 * block + it), label: 0 });
                let edges = flow.graph.add_edges(edges);
                flow.graph.add(Block { edges, ..Block::default() });
            }
            for first in flow.graph.ids() {
                let (mut reached, mut pending) = (Vec::new(), vec![BlockId(0)]);
                while let Some(block) = pending.pop() {
                    if block != first && !reached.contains(&block) {
                        reached.push(block);
                        pending.extend(flow.graph.edges_of(block).iter().map(|edge| edge.target));
                    }
                }
                for second in flow.graph.ids() {
                    let found = flow.first_not_dominated([[first, second]].into_iter());
                    assert_eq!(found.is_some(), reached.contains(&second), "seed {seed}");
                }
            }
        }
    }
}
