//! Runs a script's handlers one at a time, in order, each as a transaction, for as long as the tick's budget lasts.

use std::cell::RefCell;
use std::rc::Rc;

use holm_data::Key;
use holm_engine::{Event, Handle};
use rustc_hash::FxHashMap;

use crate::Output;
use crate::backlog::{Backlog, TickBudget};
use crate::call::{Call, Outcome};
use crate::data::{Ended, Transaction};
use crate::held_queries::HeldQueries;
use crate::natives::RoomState;
use crate::script::{Script, Turn};

/// Handlers cause events, which have handlers. After this many rounds the rest wait for the next tick.
const MOST_ROUNDS: u8 = 8;
/// How long handlers wait for a player's data that is in doubt. After that they run on what it is expected to be.
const MOST_PAUSE_SECONDS: f32 = 0.5;
/// The same for data that is lent to another map, which is far likelier to turn out otherwise.
const MOST_LOAN_PAUSE_SECONDS: f32 = 2.0;
/// The steps that a leaving player's handlers may use, since they cannot wait for another tick.
const LEAVING_STEPS: u64 = 20_000_000;
const UNDONE: &str = "the handler that was waiting for this has been undone";

pub(crate) struct Runner {
    pub(crate) room_state: Rc<RefCell<RoomState>>,
    pub(crate) script: Option<Script>,
    pub(crate) backlog: Backlog,
    pub(crate) budget: TickBudget,
    /// The keys of the data of each player, and of their party.
    pub(crate) players: FxHashMap<u64, [Key; 2]>,
    /// Whether a commit must be tried before any other handler runs.
    pub(crate) needs_commit: bool,
    /// The count of all calls into the script. A recording says after which of them the clock ended a tick.
    pub(crate) turns: u64,
    pub(crate) cut_after: Option<u64>,
    /// Whether the runtime has handlers queued. `subject` is the entity that their event is about.
    has_jobs: bool,
    subject: Option<Handle>,
    rounds: u8,
    queries: HeldQueries,
    /// For how many ticks on end some player's data has been in doubt, or handlers have been catching up after that.
    doubtful_ticks: u32,
    /// For how many ticks on end some player's data has been lent.
    lent_ticks: u32,
}

impl Runner {
    pub(crate) fn new(room_state: RoomState, budget: TickBudget) -> Self {
        Self {
            room_state: Rc::new(room_state.into()),
            script: None,
            backlog: Backlog::default(),
            budget,
            players: FxHashMap::default(),
            needs_commit: false,
            turns: 0,
            cut_after: None,
            has_jobs: false,
            subject: None,
            rounds: 0,
            queries: HeldQueries::default(),
            doubtful_ticks: 0,
            lent_ticks: 0,
        }
    }

    pub(crate) fn has_work(&self) -> bool {
        self.has_jobs || self.backlog.len() > 0
    }

    pub(crate) fn begin_tick(&mut self) {
        if self.budget.is_spent() && self.has_work() {
            let dropped = std::mem::take(&mut self.backlog.dropped);
            self.report(Output::Behind { dropped });
        }
        let is_doubtful = self.is_any_in_doubt() || (self.doubtful_ticks > 0 && self.has_work());
        self.doubtful_ticks = if is_doubtful { self.doubtful_ticks.saturating_add(1) } else { 0 };
        let is_any_lent = self.room_state.borrow().data.documents.is_any_lent();
        self.lent_ticks = if is_any_lent { self.lent_ticks.saturating_add(1) } else { 0 };
        self.budget.renew();
        self.rounds = 0;
    }

    pub(crate) fn queue(&mut self, call: Call) {
        if self.script.is_some() {
            self.backlog.push(call);
        }
    }

    pub(crate) fn queue_events(&mut self) {
        for call in self.take_events() {
            self.queue(call);
        }
    }

    /// Runs handlers until none is left, or the next must wait.
    pub(crate) fn run(&mut self) {
        while !self.needs_commit && !self.budget.is_spent() {
            if !self.has_jobs && !self.prepare_next() {
                return;
            }
            let subject = if self.has_jobs { self.subject } else { self.backlog.front().and_then(Call::subject) };
            if self.must_pause_for(subject) {
                return;
            }
            let call = if self.has_jobs { None } else { self.backlog.pop() };
            self.subject = subject;
            self.tell(&call.unwrap_or(Call::Next));
        }
    }

    /// Runs a leaving player's waiting events at once, ahead of all others, and then their `onLeave` handlers.
    pub(crate) fn run_last_of(&mut self, player: Handle) {
        self.queue_events();
        let mut calls = self.backlog.take_those_of(player);
        calls.push_back(Call::Leaving { player: player.to_bits() });
        self.tell(&Call::SetQueueAside { player: player.to_bits() });
        let mut steps = 0;
        for call in [Call::Next].into_iter().chain(calls) {
            // However much their other events have taken, `onLeave` gets its turn.
            if matches!(call, Call::Leaving { .. }) {
                steps = 0;
            } else if steps >= LEAVING_STEPS {
                continue;
            }
            steps += self.tell(&call);
            while self.has_jobs && steps < LEAVING_STEPS {
                steps += self.tell(&Call::Next);
            }
        }
        self.tell(&Call::Gone { entity: player.to_bits() });
        self.tell(&Call::RestoreQueue);
        self.subject = None;
    }

    /// Makes one call into the script, whatever is waiting. Returns the steps that it took.
    pub(crate) fn tell(&mut self, call: &Call) -> u64 {
        let Some(script) = &self.script else { return 0 };
        self.budget.start_clock();
        let turn = script.call(call);
        let steps = turn.steps;
        self.end_turn(turn);
        steps
    }

    /// Commits or undoes what the script has just done, or leaves it pending.
    pub(crate) fn end_turn(&mut self, turn: Turn) {
        let transaction = self.room_state.borrow_mut().data.take_open();
        if !self.account_for(turn) {
            return self.undo(transaction, Outcome::Cancelled, UNDONE);
        }
        let ended = self.room_state.borrow_mut().data.end(transaction);
        match ended {
            Ended::Committed(transaction) => {
                let has_outputs = !transaction.effects.outputs.is_empty();
                self.complete(transaction);
                if has_outputs {
                    self.release_queries();
                }
            }
            Ended::Pending => {
                let RoomState { data, map, .. } = &mut *self.room_state.borrow_mut();
                self.needs_commit |= data.is_last_worth_trying();
                if let Some(transaction) = data.pending.back_mut() {
                    transaction.effects.hold_attributes(map);
                }
            }
        }
    }

    /// Charges a call to the tick, and reports its failure. Returns whether it went well.
    pub(crate) fn account_for(&mut self, Turn { failure, has_jobs, steps }: Turn) -> bool {
        (self.has_jobs, self.turns) = (has_jobs, self.turns + 1);
        self.budget.spend(steps);
        if !self.budget.is_spent() && (self.cut_after == Some(self.turns) || self.budget.is_out_of_time()) {
            self.cut_after = Some(self.turns);
            self.budget.spend_all();
        }
        let Some(failure) = failure else { return true };
        let is_exhausted = failure.has_run_away && self.script.as_ref().is_some_and(Script::is_nearly_full);
        self.report(Output::Failure(failure));
        if is_exhausted {
            self.report(Output::Exhausted);
        }
        false
    }

    /// Carries out the effects of a transaction whose changes to saved data have been committed.
    pub(crate) fn complete(&mut self, mut transaction: Transaction) {
        let RoomState { map, screens, outputs, .. } = &mut *self.room_state.borrow_mut();
        transaction.effects.release_attributes(map);
        for ui_event in &transaction.effects.ui_events {
            screens.show(ui_event, map);
        }
        for output in transaction.effects.outputs.drain(..) {
            match output {
                Output::Query(promise, query) => self.queries.push(promise, query),
                output => outputs.push(output),
            }
        }
        for update in transaction.updates() {
            self.backlog.push(Outcome::Committed.of(update.id, ""));
        }
    }

    /// Undoes a transaction's effects. Its updates' promises end with `outcome` and `why`, unless already settled.
    pub(crate) fn undo(&mut self, transaction: Transaction, outcome: Outcome, why: &str) {
        let (map, effects) = (&mut self.room_state.borrow_mut().map, &transaction.effects);
        effects.restore_attributes(map);
        effects.release_attributes(map);
        for update in transaction.updates() {
            self.backlog.push(outcome.of(update.id, why));
        }
        let waits = effects.waits.iter().filter(|_| transaction.has_changed_data());
        for promise in effects.promises.iter().chain(waits) {
            self.backlog.push(Outcome::Cancelled.of(*promise, UNDONE));
        }
    }

    pub(crate) fn release_queries(&mut self) {
        let RoomState { data, outputs, .. } = &mut *self.room_state.borrow_mut();
        self.queries.release(&data.pending, outputs);
    }

    pub(crate) fn report(&self, output: Output) {
        self.room_state.borrow_mut().outputs.push(output);
    }

    /// Puts an event for the script at the front of the backlog. Returns false if there is none.
    fn prepare_next(&mut self) -> bool {
        while self.backlog.front().is_none_or(|call| matches!(call, Call::DueTimers)) {
            let events = if self.rounds < MOST_ROUNDS { self.take_events() } else { Vec::new() };
            if !events.is_empty() && self.script.is_some() {
                self.rounds += 1;
                self.backlog.push_front(events);
            } else if self.backlog.pop().is_some() {
                let room_state = &mut *self.room_state.borrow_mut();
                let timer = |id| Call::Timer { id };
                self.backlog.push_front(room_state.timers.take_due(room_state.ticks).into_iter().map(timer).collect());
                self.rounds = 0;
            } else {
                return false;
            }
        }
        true
    }

    fn take_events(&self) -> Vec<Call> {
        let room_state = &mut *self.room_state.borrow_mut();
        let mut calls = Vec::new();
        for event in room_state.map.take_events() {
            if let Event::Portal { player, area } = event {
                room_state
                    .outputs
                    .extend(room_state.map.def().areas[area].portal.clone().map(|it| Output::Travel(player, it)));
            }
            calls.extend(Call::of(event));
        }
        calls
    }

    /// A handler that uses data which then turns out otherwise must be undone, so it is better that it waits a moment.
    /// An event of a player whose own data is certain is taken to concern them alone.
    fn must_pause_for(&self, subject: Option<Handle>) -> bool {
        let room_state = self.room_state.borrow();
        if room_state.data.pending.is_empty() && !room_state.data.documents.is_any_lent() {
            return false;
        }
        let documents = &room_state.data.documents;
        let is_within = |ticks: u32, seconds| i64::from(ticks) < i64::from(room_state.map.def().level.ticks(seconds));
        let (is_in_doubt, is_lent) = match subject.and_then(|subject| self.players.get(&subject.to_bits())) {
            Some([player, _]) => (documents.is_in_doubt(player), documents.is_lent(player)),
            None => (documents.is_any_in_doubt(), documents.is_any_lent()),
        };
        (is_in_doubt && is_within(self.doubtful_ticks, MOST_PAUSE_SECONDS))
            || (is_lent && is_within(self.lent_ticks, MOST_LOAN_PAUSE_SECONDS))
    }

    fn is_any_in_doubt(&self) -> bool {
        self.room_state.borrow().data.documents.is_any_in_doubt()
    }
}
