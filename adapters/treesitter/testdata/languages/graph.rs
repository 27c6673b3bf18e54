//! A small graph.
use std::collections::HashMap;

pub const MAX_NODES: usize = 1024;
static mut CREATED: u32 = 0;
pub type Edges<N> = HashMap<N, Vec<N>>;

/// A directed graph.
#[derive(Debug, Clone)]
pub struct Graph<N: Eq> {
    pub edges: Edges<N>,
    directed: bool,
}

pub struct Weight(pub f64);

pub enum Visit<'a, N> {
    Enter(&'a N),
    Leave { node: &'a N },
    Done,
}

pub trait Walk<N> {
    type Output;
    fn walk(&self, from: &N) -> Self::Output;
    fn name(&self) -> &str {
        "walk"
    }
}

impl<N: Eq> Graph<N> {
    #[inline]
    pub fn connect<F>(&mut self, from: N, pick: F) -> bool
    where
        F: Fn(&N) -> N,
    {
        fn local() {}
        true
    }
}

impl<N: Eq> std::fmt::Display for &crate::Graph<N> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "graph")
    }
}

macro_rules! edge {
    ($a:expr, $b:expr) => {
        ($a, $b)
    };
}

pub mod search {
    pub async fn shortest<N>(from: N, to: N) -> Option<Vec<N>> {
        None
    }
}

extern "C" {
    fn abs(input: i32) -> i32;
}
