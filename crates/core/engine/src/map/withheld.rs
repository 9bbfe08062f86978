//! Keeps back what a player is shown until the saved data that it may tell of is on the disk.
//!
//! That is their cues, and their own fields and items. It waits in two lots: a sealed one, for the write that was the
//! newest when it was sealed, and a fresh one behind it. So data that changes on every tick cannot hold it up for ever.

use holm_protocol::{FieldValue, Worn};

use super::Map;
use crate::Handle;
use crate::screen::Screen;

#[derive(Default)]
pub(crate) struct Withheld {
    pub(super) fresh: Screen,
    pub(super) has_fresh_details: bool,
    sealed: Option<(u64, Lot)>,
    /// The serial number of the last write of this player's data.
    awaited: u64,
    /// The count of the undecided changes to saved data that their fields and items may tell of.
    holds: u32,
    is_listed: bool,
}

struct Lot {
    cues: Screen,
    details: Option<(Vec<FieldValue>, Vec<Worn>)>,
}

#[derive(Default)]
pub(super) struct Saving {
    /// Those for whom anything is kept back.
    listed: Vec<Handle>,
    /// For the data that everyone shares.
    awaited: u64,
    saved: u64,
}

impl Saving {
    pub(super) fn list<'a>(&mut self, player: Handle, withheld: &'a mut Withheld) -> &'a mut Withheld {
        self.listed.extend((!std::mem::replace(&mut withheld.is_listed, true)).then_some(player));
        withheld
    }
}

impl Map {
    /// What has been shown since the last snapshots, to one player or to all, waits for the write with this serial number.
    pub fn await_save(&mut self, player: Option<Handle>, serial: u64) {
        let awaited =
            player.map_or(Some(&mut self.saving.awaited), |it| Some(&mut self.players.get_mut(it)?.withheld.awaited));
        if let Some(awaited) = awaited {
            *awaited = serial.max(*awaited);
        }
    }

    /// Keeps a player's own fields and items back until each hold has been let go.
    pub fn hold_details(&mut self, player: Handle, is_held: bool) {
        if let Some(withheld) = self.withhold(player) {
            withheld.holds = withheld.holds.saturating_add_signed(if is_held { 1 } else { -1 });
        }
    }

    pub fn set_saved(&mut self, serial: u64) {
        self.saving.saved = serial;
    }

    pub(super) fn withhold(&mut self, player: Handle) -> Option<&mut Withheld> {
        Some(self.saving.list(player, &mut self.players.get_mut(player)?.withheld))
    }

    pub(super) fn release_saved(&mut self) {
        let Self { saving: Saving { listed, awaited, saved }, players, entities, def, .. } = self;
        listed.retain(|handle| {
            let (Some(player), Some(avatar)) = (players.get_mut(*handle), entities.get_mut(*handle)) else {
                return false;
            };
            let (withheld, details) = (&mut *player.withheld, &mut avatar.details);
            let (mut has_changed, fields) = (false, &def.kinds[usize::from(avatar.kind)].fields);
            // The second round lets a fresh lot through at once if nothing is unsaved.
            for _ in 0..2 {
                if let Some((_, lot)) = withheld.sealed.take_if(|(serial, _)| serial <= saved) {
                    player.screen.take_from(lot.cues);
                    has_changed |= lot.details.is_some_and(|(values, worn)| details.tell(&values, worn, fields));
                }
                let has_details = withheld.has_fresh_details && withheld.holds == 0;
                if withheld.sealed.is_none() && (has_details || !withheld.fresh.is_empty()) {
                    let own = has_details.then(|| (details.values.clone(), details.appearance.worn.clone()));
                    withheld.has_fresh_details &= !has_details;
                    let lot = Lot { cues: std::mem::take(&mut withheld.fresh), details: own };
                    withheld.sealed = Some((withheld.awaited.max(*awaited), lot));
                }
            }
            if has_changed {
                entities.touch_details(handle.slot);
            }
            withheld.is_listed = withheld.sealed.is_some();
            withheld.is_listed
        });
    }
}
