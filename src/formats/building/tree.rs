//! Nodes that hold other nodes, which may each be held by several, laid out as one placing after another.

use crate::formats::fault::Fault;

pub(crate) const MAX_PLACINGS: u64 = 10_000_000;

/// A node under one chain of parents.
#[derive(Clone, Copy)]
pub(crate) struct Placing {
    pub node: u32,
    /// Among the placings before it.
    pub parent: Option<u32>,
}

pub(crate) trait Tree {
    /// Every node's number is below this.
    fn len(&self) -> usize;

    fn children(&self, node: u32) -> &[u32];

    /// What a message calls it.
    fn name(&self, node: u32) -> String;

    /// Each parent comes before its children. Nothing is laid out before all is counted.
    fn placings(&self, roots: &[u32]) -> Result<Vec<Placing>, Fault> {
        let mut placings = Vec::with_capacity(count(self, roots)?);
        let mut stack: Vec<_> = roots.iter().rev().map(|&node| Placing { node, parent: None }).collect();
        while let Some(placing) = stack.pop() {
            let parent = Some(placings.len() as u32);
            stack.extend(self.children(placing.node).iter().rev().map(|&node| Placing { node, parent }));
            placings.push(placing);
        }
        Ok(placings)
    }
}

pub(crate) fn check_placings(count: u64) -> Result<(), Fault> {
    let message = "it places more than the limit of 10 million nodes, components and instances";
    if count > MAX_PLACINGS { Err(Fault::new(message, "join some of them into one mesh")) } else { Ok(()) }
}

#[derive(Clone, Copy)]
enum Visit {
    NotYet,
    Open,
    /// With the placings of the node and all under it.
    Done(u64),
}

/// It keeps a stack of its own, since a tree may be very deep.
fn count(tree: &(impl Tree + ?Sized), roots: &[u32]) -> Result<usize, Fault> {
    let mut visits = vec![Visit::NotYet; tree.len()];
    let mut stack = vec![(None, roots, 0)];
    loop {
        let (node, rest, sum) = stack.last_mut().expect("it ends with the roots");
        check_placings(*sum)?;
        let Some((&child, others)) = rest.split_first() else {
            let Some(node) = *node else { return Ok(*sum as usize) };
            visits[node as usize] = Visit::Done(*sum);
            stack.pop();
            continue;
        };
        match visits[child as usize] {
            Visit::Done(count) => (*rest, *sum) = (others, *sum + count),
            Visit::Open => return Err(Fault::damaged(format!("{} lies within itself", tree.name(child)))),
            Visit::NotYet => {
                visits[child as usize] = Visit::Open;
                stack.push((Some(child), tree.children(child), 1));
            }
        }
    }
}
