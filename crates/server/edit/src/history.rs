//! One person's edits, as what would undo and redo them.

use std::collections::VecDeque;

use crate::Result;
use crate::workspace::{Action, Workspace};

const MOST_STEPS: usize = 1000;
const MOST_LABEL_CHARS: usize = 80;

#[derive(Default)]
pub(crate) struct History {
    /// The number of the last request that has been dealt with, and why it failed.
    pub(crate) done: (u32, Option<String>),
    undo: VecDeque<(String, Vec<Action>)>,
    redo: VecDeque<(String, Vec<Action>)>,
}

impl History {
    pub(crate) fn edit(&mut self, workspace: &mut Workspace, label: &str, actions: Vec<Action>) -> Result<()> {
        let undoing = workspace.commit(actions)?;
        if !undoing.is_empty() {
            self.undo.push_back((label.chars().take(MOST_LABEL_CHARS).collect(), undoing));
            self.redo.clear();
        }
        if self.undo.len() > MOST_STEPS {
            self.undo.pop_front();
        }
        Ok(())
    }

    pub(crate) fn step(&mut self, workspace: &mut Workspace, is_redo: bool) -> Result<()> {
        let (from, to) = if is_redo { (&mut self.redo, &mut self.undo) } else { (&mut self.undo, &mut self.redo) };
        let Some((label, actions)) = from.back() else { return Ok(()) };
        let (label, opposite) = (label.clone(), workspace.commit(actions.clone())?);
        from.pop_back();
        if opposite.is_empty() {
            return Err(format!("Someone else has changed that since, so “{label}” was passed over."));
        }
        to.push_back((label, opposite));
        Ok(())
    }

    pub(crate) fn labels(&self) -> [Option<String>; 2] {
        [&self.undo, &self.redo].map(|steps| steps.back().map(|(label, _)| label.clone()))
    }
}
