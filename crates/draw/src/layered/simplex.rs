//! Finds places `x` that keep separations `x[b] - x[a] ≥ d` and make `Σ w·|x[b] - x[a] - d|` least.
//!
//! That is the dual of a cheapest circulation: a separation is an arc of unlimited capacity, a pull is an arc
//! that carries up to `w` either way, and the places are the node potentials. The network simplex method solves
//! it with no nodes beyond the items themselves.

const UNLIMITED: i64 = i64::MAX / 4;

/// Arcs come in pairs, each the reverse of the other, so arc `a`'s tail is the head of arc `a ^ 1`.
#[derive(Clone, Copy)]
struct Arc {
    head: usize,
    spare: i64,
    /// An arc with spare capacity demands `x[head] - x[tail] ≥ gap`.
    gap: i64,
}

pub(super) struct Problem {
    items: usize,
    arcs: Vec<Arc>,
}

/// A spanning tree of arcs whose demands are met exactly, which fixes every place.
struct Tree {
    /// The arc from each node to its parent.
    up: Vec<usize>,
    parent: Vec<usize>,
    children: Vec<Vec<usize>>,
    depth: Vec<u32>,
    x: Vec<i64>,
}

impl Problem {
    pub(super) fn new(items: usize) -> Problem {
        Problem { items, arcs: Vec::new() }
    }

    fn add(&mut self, from: usize, to: usize, gap: i32, forwards: i64, backwards: i64) {
        self.arcs.push(Arc { head: to, spare: forwards, gap: gap.into() });
        self.arcs.push(Arc { head: from, spare: backwards, gap: (-gap).into() });
    }

    /// Separations must form no cycle.
    pub(super) fn separate(&mut self, left: usize, right: usize, distance: i32) {
        self.add(left, right, distance, UNLIMITED, 0);
    }

    pub(super) fn pull(&mut self, from: usize, to: usize, offset: i32, weight: i64) {
        self.add(from, to, offset, weight, weight);
    }

    pub(super) fn solve(mut self) -> Vec<i32> {
        let (mut tree, count) = (self.first_tree(), self.arcs.len());
        // Each search looks at a batch of arcs, and takes the one whose demand is missed by most.
        let (batch, mut next, mut unseen) = (count.isqrt() / 4 + 8, 0, count);
        while unseen > 0 {
            let mut worst = (0, 0);
            for _ in 0..batch {
                let arc = self.arcs[next];
                let miss = tree.x[self.arcs[next ^ 1].head] + arc.gap - tree.x[arc.head];
                if arc.spare > 0 && miss > worst.0 {
                    worst = (miss, next);
                }
                next = if next + 1 == count { 0 } else { next + 1 };
            }
            unseen = unseen.saturating_sub(batch);
            if worst.0 > 0 {
                self.pivot(&mut tree, worst.1, worst.0);
                unseen = count;
            }
        }
        tree.x[..self.items].iter().map(|&x| x as i32).collect()
    }

    /// Hangs every item from an added root, by an arc towards it. No flow can leave the root, so those arcs stay empty.
    fn first_tree(&mut self) -> Tree {
        let (root, first) = (self.items, self.arcs.len());
        (0..root).for_each(|item| self.add(item, root, 0, UNLIMITED, 0));
        let mut children = vec![Vec::new(); root];
        children.push((0..root).collect());
        let depth = (0..=root).map(|node| u32::from(node != root)).collect();
        Tree {
            up: (0..=root).map(|item| first + 2 * item).collect(),
            parent: vec![root; root + 1],
            children,
            depth,
            x: vec![0; root + 1],
        }
    }

    /// Sends flow round the cycle that `entering` closes, and swaps it for an arc that this fills.
    fn pivot(&mut self, tree: &mut Tree, entering: usize, miss: i64) {
        let (tail, head) = (self.arcs[entering ^ 1].head, self.arcs[entering].head);
        // The flow goes down to `tail` and up from `head`. Of the arcs that limit it, the last on the way round
        // from the apex leaves the tree, which rules out cycling (Cunningham 1976).
        let (mut down, mut up) = (tail, head);
        let (mut down_limit, mut up_limit) = ((UNLIMITED * 2, tail), (UNLIMITED * 2, head));
        while down != up {
            if tree.depth[down] > tree.depth[up] {
                let spare = self.arcs[tree.up[down] ^ 1].spare;
                down_limit = if spare < down_limit.0 { (spare, down) } else { down_limit };
                down = tree.parent[down];
            } else {
                let spare = self.arcs[tree.up[up]].spare;
                up_limit = if spare <= up_limit.0 { (spare, up) } else { up_limit };
                up = tree.parent[up];
            }
        }
        let own = self.arcs[entering].spare;
        let flow = own.min(down_limit.0).min(up_limit.0);
        if flow > 0 {
            self.send(entering, flow);
            for (mut node, flip) in [(tail, 1), (head, 0)] {
                while node != up {
                    self.send(tree.up[node] ^ flip, flow);
                    node = tree.parent[node];
                }
            }
        }
        if up_limit.0 == flow {
            tree.rehang(head, up_limit.1, tail, entering ^ 1, miss);
        } else if own > flow {
            tree.rehang(tail, down_limit.1, head, entering, -miss);
        }
    }

    fn send(&mut self, arc: usize, flow: i64) {
        self.arcs[arc].spare -= flow;
        self.arcs[arc ^ 1].spare += flow;
    }
}

impl Tree {
    /// Cuts off the subtree of `top`, hangs it from `parent` by its node `first`, and moves it by `shift`.
    fn rehang(&mut self, first: usize, top: usize, mut parent: usize, mut arc: usize, shift: i64) {
        let mut node = first;
        loop {
            let (old_parent, old_arc) = (self.parent[node], self.up[node]);
            let place = self.children[old_parent].iter().rposition(|&child| child == node);
            self.children[old_parent].swap_remove(place.expect("a node is among its parent's children"));
            self.children[parent].push(node);
            (self.parent[node], self.up[node]) = (parent, arc);
            if node == top {
                break;
            }
            (parent, arc, node) = (node, old_arc ^ 1, old_parent);
        }
        let mut stack = vec![first];
        while let Some(node) = stack.pop() {
            self.x[node] += shift;
            self.depth[node] = self.depth[self.parent[node]] + 1;
            stack.extend_from_slice(&self.children[node]);
        }
    }
}
