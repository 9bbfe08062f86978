//! Decides pending transactions, once the host has locked their documents and given the newest version of each.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use holm_data::{Key, Scope, Value, merge};

use crate::Output;
use crate::call::Outcome;
use crate::data::{Run, Step, Transaction, Update, WINDOW};
use crate::runner::Runner;

/// What committing a transaction costs the tick, in steps.
const COMMIT_STEPS: u64 = 2000;
const CONFLICT: &str = "saved data that this handler had used was changed first elsewhere, so the handler is undone";
const OTHER_UPDATE: &str = "another `update` of the same handler has failed, so this one is undone too";

enum Verdict {
    Commit(BTreeMap<Key, Value>),
    /// The function of this update threw.
    Threw(u64),
    /// The function of an update was stopped, which has been reported.
    Stopped,
    Conflict,
    /// An update's function now also uses these players' data, which is not yet locked or loaded.
    Needs(Vec<Key>),
}

impl Runner {
    /// A transaction waits behind any earlier one with which it has a document in common, and passes the others.
    pub(crate) fn commit(&mut self, is_locked: impl Fn(&Key) -> bool) {
        self.needs_commit = false;
        let mut pending = std::mem::take(&mut self.room_state.borrow_mut().data.pending);
        let (mut waiting, mut blocked) = (VecDeque::new(), BTreeSet::<Key>::new());
        for tried in 0..WINDOW {
            // The first is always tried, or a script that uses all of every tick could save nothing.
            let Some(mut transaction) = pending.pop_front_if(|_| tried == 0 || !self.budget.is_spent_twice()) else {
                break;
            };
            let room_state = std::rc::Rc::clone(&self.room_state);
            let is_ready = |key: &Key| {
                let documents = &room_state.borrow().data.documents;
                !blocked.contains(key)
                    && documents.committed(key).is_some()
                    && (documents.is_guarded(key) || is_locked(key))
            };
            let can_try = transaction.claim.keys.iter().all(is_ready)
                && transaction.touches().all(|(key, _)| !blocked.contains(key));
            let verdict = if can_try { self.rebase(&mut transaction, is_ready) } else { Verdict::Needs(Vec::new()) };
            match verdict {
                Verdict::Needs(keys) => {
                    for key in keys {
                        self.room_state.borrow_mut().data.documents.extend_claim(&mut transaction.claim, key);
                    }
                    blocked.extend(transaction.claim.keys.iter().cloned());
                    waiting.push_back(transaction);
                }
                verdict => self.decide(transaction, verdict, &mut pending),
            }
        }
        while let Some(transaction) = waiting.pop_back() {
            pending.push_front(transaction);
        }
        self.room_state.borrow_mut().data.pending = pending;
        self.release_queries();
    }

    /// Undoes every transaction that needs a document which does not exist or cannot be read.
    pub(crate) fn refuse(&mut self, key: &Key, why: &str) {
        let (mut pending, mut kept) = (std::mem::take(&mut self.room_state.borrow_mut().data.pending), VecDeque::new());
        while let Some(transaction) = pending.pop_front() {
            if transaction.claim.keys.contains(key) {
                self.withdraw(&transaction, &mut pending);
                let culprit = transaction.updates().find(|update| update.key == *key).map(|update| update.id);
                match culprit {
                    Some(update) => {
                        self.backlog.push(Outcome::Failed.of(update, why));
                        self.undo(transaction, Outcome::Cancelled, OTHER_UPDATE);
                    }
                    None => self.undo(transaction, Outcome::Failed, why),
                }
            } else {
                kept.push_back(transaction);
            }
        }
        self.room_state.borrow_mut().data.pending = kept;
        self.release_queries();
    }

    fn decide(&mut self, transaction: Transaction, verdict: Verdict, later: &mut VecDeque<Transaction>) {
        self.budget.spend(COMMIT_STEPS);
        if let Verdict::Commit(values) = verdict {
            let mut room_state = self.room_state.borrow_mut();
            room_state.data.documents.commit(values);
            room_state.data.documents.remove_claim(&transaction.claim);
            drop(room_state);
            return self.complete(transaction);
        }
        self.withdraw(&transaction, later);
        match verdict {
            Verdict::Conflict => {
                if transaction.has_changed_data() {
                    self.report(Output::Conflict);
                }
                self.undo(transaction, Outcome::Failed, CONFLICT);
            }
            Verdict::Threw(update) => {
                self.backlog.push(Outcome::Threw.of(update, ""));
                self.undo(transaction, Outcome::Cancelled, OTHER_UPDATE);
            }
            _ => self.undo(transaction, Outcome::Cancelled, OTHER_UPDATE),
        }
    }

    fn withdraw(&self, undone: &Transaction, later: &mut VecDeque<Transaction>) {
        if undone.claim.written.iter().any(|key| key.scope() != Scope::Player) {
            for transaction in later.iter_mut().filter(|transaction| transaction.depends_on(undone)) {
                transaction.has_read_undone = true;
            }
        }
        self.room_state.borrow_mut().data.documents.remove_claim(&undone.claim);
    }

    /// Makes a transaction's changes again, on the committed values.
    fn rebase(&mut self, transaction: &mut Transaction, is_ready: impl Fn(&Key) -> bool) -> Verdict {
        if transaction.has_read_undone {
            return Verdict::Conflict;
        }
        self.room_state.borrow_mut().data.is_rebasing = true;
        let (mut failure, mut has_run_any) = (None, false);
        for step in &transaction.steps {
            failure = match step.update.clone() {
                None => self.merge_step(step),
                // One function may pass values to the next through a variable, so all after the first run again.
                Some(update) if !has_run_any && self.is_up_to_date(step, &update) => self.repeat_step(step, &update),
                Some(update) => {
                    has_run_any = true;
                    self.run_step_again(update, &is_ready)
                }
            };
            if failure.is_some() {
                break;
            }
        }
        let rebased = self.room_state.borrow_mut().data.take_open();
        if let Some(Verdict::Needs(_)) = failure {
            for update in transaction.steps.iter_mut().filter_map(|step| step.update.as_mut()) {
                update.run = Run::NotYet;
            }
        }
        failure.unwrap_or(Verdict::Commit(rebased.values))
    }

    fn merge_step(&self, step: &Step) -> Option<Verdict> {
        let data = &mut self.room_state.borrow_mut().data;
        for (key, touch) in step.touched.iter().filter(|(key, _)| key.scope() == Scope::Player) {
            let mut newest = data.value(key).unwrap_or_default();
            let mut before = touch.before.clone();
            if !newest.is_same(&before) {
                let initial = data.documents.schema.shape_of(key).initial();
                for value in [&mut before, &mut newest].into_iter().filter(|value| value.is_null()) {
                    value.clone_from(&initial);
                }
            }
            if touch.reads.iter().any(|path| before.at(path) != newest.at(path)) {
                return Some(Verdict::Conflict);
            }
            if touch.is_written() {
                let Some(merged) = merge(&before, &touch.after, &newest) else { return Some(Verdict::Conflict) };
                data.open.values.insert(key.clone(), merged);
            }
        }
        None
    }

    fn is_up_to_date(&self, step: &Step, update: &Update) -> bool {
        let data = &mut self.room_state.borrow_mut().data;
        update.run != Run::NotYet
            && step.touched.iter().all(|(key, touch)| data.value(key).is_some_and(|it| it.is_same(&touch.before)))
    }

    fn repeat_step(&self, step: &Step, update: &Update) -> Option<Verdict> {
        let written = step.touched.iter().map(|(key, touch)| (key.clone(), touch.after.clone()));
        self.room_state.borrow_mut().data.open.values.extend(written);
        (update.run == Run::Threw).then_some(Verdict::Threw(update.id))
    }

    fn run_step_again(&mut self, update: Update, is_ready: impl Fn(&Key) -> bool) -> Option<Verdict> {
        let id = update.id;
        self.room_state.borrow_mut().data.begin_update(update);
        let turn = self.script.as_ref()?.run_again(id);
        if !self.account_for(turn) {
            return Some(Verdict::Stopped);
        }
        let room_state = self.room_state.borrow();
        let again = room_state.data.open.steps.last()?;
        let missing: Vec<Key> = again.touched.keys().filter(|key| !is_ready(key)).cloned().collect();
        if !missing.is_empty() {
            return Some(Verdict::Needs(missing));
        }
        again.update.as_ref().filter(|update| update.run == Run::Threw).map(|_| Verdict::Threw(id))
    }
}
