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
        let (order, number_of) = self.reverse_postorder();
        let dominators = self.dominators(&order, &number_of);
        // Each block's descendants get the numbers right after its own.
        let mut sizes = vec![1; order.len()];
        (1..order.len()).rev().for_each(|node| sizes[dominators[node]] += sizes[node]);
        let (mut starts, mut next_free) = (vec![0; order.len()], vec![1; order.len()]);
        for node in 1..order.len() {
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

    fn reverse_postorder(&self) -> (Vec<BlockId>, Vec<usize>) {
        let mut number_of = vec![UNREACHED; self.graph.blocks.len()];
        let (mut order, mut stack) = (Vec::new(), vec![(BlockId(0), 0)]);
        number_of[0] = 0;
        while let Some((block, next)) = stack.pop() {
            let Some(edge) = self.graph.edges_of(block).get(next) else {
                order.push(block);
                continue;
            };
            stack.push((block, next + 1));
            if std::mem::replace(&mut number_of[edge.target.0 as usize], 0) == UNREACHED {
                stack.push((edge.target, 0));
            }
        }
        order.reverse();
        order.iter().enumerate().for_each(|(node, block)| number_of[block.0 as usize] = node);
        (order, number_of)
    }

    /// Cooper, Harvey and Kennedy's iteration, which needs no reducible graph.
    fn dominators(&self, order: &[BlockId], number_of: &[usize]) -> Vec<usize> {
        let mut dominators = vec![UNREACHED; order.len()];
        dominators[0] = 0;
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (node, &block) in order.iter().enumerate() {
                for edge in self.graph.edges_of(block) {
                    let target = number_of[edge.target.0 as usize];
                    let (mut a, mut b) = (node, dominators[target]);
                    while b != UNREACHED && a != b {
                        (a, b) = (a.min(b), dominators[a.max(b)]);
                    }
                    has_changed |= std::mem::replace(&mut dominators[target], a) != a;
                }
            }
        }
        dominators
    }
}
