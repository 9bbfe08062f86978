//! Holds back what a player is shown until the saved data that it may reveal is on the disk.
//!
//! This covers their UI events, fields and items. These wait in two batches: a sealed one, for the write that was newest when
//! it was sealed, and an open one behind it. So data that changes on every tick cannot hold them up for ever.

use holm_protocol::{FieldValue, Worn};
use holm_replication::{EncodedUiEvent, UiEventQueue};
use rustc_hash::FxHashMap;

use super::players::Players;
use crate::Handle;
use crate::state::MapState;

#[derive(Default)]
pub(crate) struct SaveGate {
    players: FxHashMap<Handle, Withheld>,
    /// The players for whom anything is kept back.
    listed: Vec<Handle>,
    /// The serial number of the last write of data that everyone shares.
    awaited: u64,
    saved: u64,
}

#[derive(Default)]
struct Withheld {
    open_ui_events: UiEventQueue,
    has_changed_attributes: bool,
    sealed: Option<Batch>,
    /// The serial number of the last write of this player's data.
    awaited: u64,
    /// The count of pending transactions that have changed the player's fields or items.
    holds: u32,
    is_listed: bool,
}

struct Batch {
    /// The serial number of the write that the batch waits for.
    serial: u64,
    ui_events: UiEventQueue,
    attributes: Option<(Vec<FieldValue>, Vec<Worn>)>,
}

impl SaveGate {
    pub(crate) fn add(&mut self, player: Handle) {
        self.players.insert(player, Withheld::default());
    }

    pub(crate) fn remove(&mut self, handle: Handle) {
        self.players.remove(&handle);
    }

    pub(crate) fn show(&mut self, player: Handle, ui_event: &EncodedUiEvent) {
        if let Some(withheld) = self.list(player) {
            withheld.open_ui_events.push(ui_event);
        }
    }

    /// Call after an entity's fields or items have changed. It does nothing unless that is a player.
    pub(crate) fn note_changed_attributes(&mut self, entity: Handle) {
        if let Some(withheld) = self.list(entity) {
            withheld.has_changed_attributes = true;
        }
    }

    pub(crate) fn await_save(&mut self, player: Option<Handle>, serial: u64) {
        let awaited = player.map_or(Some(&mut self.awaited), |it| Some(&mut self.players.get_mut(&it)?.awaited));
        if let Some(awaited) = awaited {
            *awaited = serial.max(*awaited);
        }
    }

    pub(crate) fn hold_attributes(&mut self, player: Handle, is_held: bool) {
        if let Some(withheld) = self.list(player) {
            withheld.holds = withheld.holds.saturating_add_signed(if is_held { 1 } else { -1 });
        }
    }

    pub(crate) fn set_saved(&mut self, serial: u64) {
        self.saved = serial;
    }

    /// Releases every batch whose write has been saved.
    pub(crate) fn release(&mut self, state: &mut MapState, players: &mut Players) {
        self.listed.retain(|&handle| {
            let (Some(withheld), Some(player)) = (self.players.get_mut(&handle), players.get_mut(handle)) else {
                return false;
            };
            // The second round lets a new batch through at once if nothing is unsaved.
            for _ in 0..2 {
                if let Some(batch) = withheld.sealed.take_if(|batch| batch.serial <= self.saved) {
                    player.recipient.ui_events.append(batch.ui_events);
                    if let Some((fields, worn)) = batch.attributes {
                        state.entities.publish_saved(&state.def, handle, &fields, worn);
                    }
                }
                let has_attributes = withheld.has_changed_attributes && withheld.holds == 0;
                if withheld.sealed.is_none() && (has_attributes || !withheld.open_ui_events.is_empty()) {
                    let own = state.entities.get(handle).filter(|_| has_attributes).map(|avatar| &avatar.attributes);
                    withheld.has_changed_attributes &= !has_attributes;
                    withheld.sealed = Some(Batch {
                        serial: withheld.awaited.max(self.awaited),
                        ui_events: std::mem::take(&mut withheld.open_ui_events),
                        attributes: own.map(|own| (own.fields.clone(), own.appearance.worn.clone())),
                    });
                }
            }
            withheld.is_listed = withheld.sealed.is_some();
            withheld.is_listed
        });
    }

    fn list(&mut self, player: Handle) -> Option<&mut Withheld> {
        let withheld = self.players.get_mut(&player)?;
        if !std::mem::replace(&mut withheld.is_listed, true) {
            self.listed.push(player);
        }
        Some(withheld)
    }
}
