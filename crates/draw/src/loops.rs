//! The loops of a graph, as layout needs them: which links go back, and which boxes belong together.
//!
//! A link goes back if it leads to an ancestor in the depth-first search, so the others form no cycle, whatever
//! the graph. Bodies are gathered from the innermost loop out, with union-find (after Havlak 1997).

use petgraph::unionfind::UnionFind;

use crate::Graph;

pub(crate) struct Loops {
    /// The links out of each box, in order.
    pub(crate) outgoing: Vec<Vec<usize>>,
    pub(crate) is_back: Vec<bool>,
    pub(crate) postorder: Vec<usize>,
    /// How many boxes, at the start of `postorder`, the entry reaches.
    pub(crate) reachable: usize,
    pub(crate) is_header: Vec<bool>,
    /// The header of the innermost loop around each box. A header is not counted as around itself.
    pub(crate) parent: Vec<Option<usize>>,
    /// For a header, whether its loop can also be entered elsewhere.
    pub(crate) has_side_entry: Vec<bool>,
    /// For each link, the header of the outermost loop that it leaves.
    pub(crate) leaves: Vec<Option<usize>>,
}

impl Loops {
    pub(crate) fn find(graph: &Graph) -> Loops {
        let (boxes, links) = (graph.sizes.len(), graph.links.len());
        let mut loops = Loops {
            outgoing: vec![Vec::new(); boxes],
            is_back: vec![false; links],
            postorder: Vec::with_capacity(boxes),
            reachable: 0,
            is_header: vec![false; boxes],
            parent: vec![None; boxes],
            has_side_entry: vec![false; boxes],
            leaves: vec![None; links],
        };
        graph.links.iter().enumerate().for_each(|(index, link)| loops.outgoing[link.from].push(index));
        let subtrees = loops.search(graph);
        loops.gather(graph, &subtrees);
        loops.find_exits(graph);
        loops
    }

    /// Gives each box the range of `postorder` that its subtree takes, with the box itself last.
    fn search(&mut self, graph: &Graph) -> Vec<(usize, usize)> {
        const NEW: usize = usize::MAX;
        let mut subtrees = vec![(NEW, NEW); graph.sizes.len()];
        for root in 0..graph.sizes.len() {
            let mut stack = if subtrees[root].0 == NEW { vec![(root, 0)] } else { Vec::new() };
            while let Some((node, next)) = stack.pop() {
                if next == 0 {
                    subtrees[node].0 = self.postorder.len();
                }
                let Some(&link) = self.outgoing[node].get(next) else {
                    subtrees[node].1 = self.postorder.len();
                    self.postorder.push(node);
                    continue;
                };
                stack.push((node, next + 1));
                match subtrees[graph.links[link].to] {
                    (NEW, _) => stack.push((graph.links[link].to, 0)),
                    (_, end) => self.is_back[link] = end == NEW,
                }
            }
            if root == 0 {
                self.reachable = self.postorder.len();
            }
        }
        subtrees
    }

    fn gather(&mut self, graph: &Graph, subtrees: &[(usize, usize)]) {
        let boxes = graph.sizes.len();
        let (mut sources, mut latches) = (vec![Vec::new(); boxes], vec![Vec::new(); boxes]);
        for (link, &back) in graph.links.iter().zip(&self.is_back) {
            let from_dead_code = subtrees[link.from].1 >= self.reachable && subtrees[link.to].1 < self.reachable;
            if !from_dead_code {
                (if back { &mut latches } else { &mut sources })[link.to].push(link.from);
            }
        }
        let (mut merged, mut outermost) = (UnionFind::new(boxes), Vec::from_iter(0..boxes));
        for &header in &self.postorder {
            let mut work = std::mem::take(&mut latches[header]);
            self.is_header[header] = !work.is_empty();
            while let Some(node) = work.pop() {
                let member = outermost[merged.find_mut(node)];
                if !(subtrees[header].0..=subtrees[header].1).contains(&subtrees[member].1) {
                    self.has_side_entry[header] = true;
                    sources[header].push(member);
                } else if member != header {
                    self.parent[member] = Some(header);
                    work.append(&mut sources[member]);
                    merged.union(member, header);
                    outermost[merged.find_mut(header)] = header;
                }
            }
        }
    }

    /// The header of the innermost loop that holds the box.
    pub(crate) fn innermost(&self, node: usize) -> Option<usize> {
        if self.is_header[node] { Some(node) } else { self.parent[node] }
    }

    fn find_exits(&mut self, graph: &Graph) {
        let mut depth = vec![0; graph.sizes.len()];
        for &node in self.postorder.iter().rev() {
            depth[node] = self.parent[node].map_or(1, |parent| depth[parent] + 1);
        }
        let depth = |header: Option<usize>| header.map_or(0, |header| depth[header]);
        for (index, link) in graph.links.iter().enumerate() {
            let (mut from, mut to) = (self.innermost(link.from), self.innermost(link.to));
            while from != to {
                if depth(from) >= depth(to) {
                    self.leaves[index] = from;
                    from = from.and_then(|header| self.parent[header]);
                } else {
                    to = to.and_then(|header| self.parent[header]);
                }
            }
        }
    }
}
