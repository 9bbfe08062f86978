//! What a script keeps on the screens of a map's players.

use std::collections::BTreeMap;

use glam::DVec3;
use holm_engine::{EncodedUiEvent, Handle, Map};

use crate::natives::Refused;

const MOST_SLOTS: usize = 200;
const CLEAR: &str = r#"{"type":"clear"}"#;
/// Effects and sounds reach this much beyond the view distance, since cameras stand back.
const EARSHOT_MARGIN_METRES: f32 = 30.0;

/// Something that a handler has asked to show.
pub(crate) struct UiEvent {
    /// Without a player, it is for everyone.
    pub(crate) player: Option<Handle>,
    /// Empty for a UI event that happens once. Any other stays until another takes its slot.
    pub(crate) slot: String,
    /// `None` empties the slot, and a player's slot then goes back to what the whole map shows.
    pub(crate) json: Option<String>,
    /// If this is set, only the players within sight of this point are shown the event.
    pub(crate) near: Option<DVec3>,
    /// Rises with each UI event. Transactions may commit in another order than they ran, and the later UI event must win.
    pub(crate) serial: u64,
}

#[derive(Default)]
pub(crate) struct Screens {
    everyone: Screen,
    /// By the bits of a player's handle.
    players: BTreeMap<u64, Screen>,
    last_serial: u64,
}

/// The slots of one screen, in the order in which they were first filled.
#[derive(Default)]
struct Screen(Vec<Slot>);

struct Slot {
    name: String,
    json: Option<String>,
    serial: u64,
}

impl Screen {
    fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|slot| slot.name == name)?.json.as_deref()
    }

    fn filled(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().filter_map(|slot| Some((&*slot.name, slot.json.as_deref()?)))
    }

    /// Returns whether the screen has changed.
    fn put(&mut self, ui_event: &UiEvent) -> bool {
        let new = Slot { name: ui_event.slot.clone(), json: ui_event.json.clone(), serial: ui_event.serial };
        if let Some(index) = self.0.iter().position(|slot| slot.name == ui_event.slot) {
            let old = &mut self.0[index];
            if old.serial > ui_event.serial {
                return false;
            } else if old.json.is_some() || ui_event.json.is_none() {
                return std::mem::replace(old, new).json != ui_event.json;
            }
            self.0.remove(index);
        }
        // An empty slot is remembered only for its serial number.
        if self.0.len() >= 2 * MOST_SLOTS {
            self.0.retain(|slot| slot.json.is_some());
        }
        self.0.push(new);
        ui_event.json.is_some()
    }
}

impl Screens {
    pub(crate) fn next_serial(&mut self) -> u64 {
        self.last_serial += 1;
        self.last_serial
    }

    /// Refuses a UI event for which its screen would have no room once the `earlier` ones of its handler are shown.
    pub(crate) fn check_room(&self, ui_event: &UiEvent, earlier: &[UiEvent]) -> Result<(), Refused> {
        let screen = ui_event.player.map_or(Some(&self.everyone), |player| self.players.get(&player.to_bits()));
        let known = screen.map_or(0, |screen| screen.0.len());
        let is_filled = screen.is_some_and(|screen| screen.get(&ui_event.slot).is_some());
        if ui_event.slot.is_empty() || ui_event.json.is_none() || is_filled || known + earlier.len() < MOST_SLOTS {
            return Ok(());
        }
        let mut slots: BTreeMap<&str, bool> =
            screen.into_iter().flat_map(Screen::filled).map(|(name, _)| (name, true)).collect();
        // Only recent events are searched, since a handler that serves many players usually does one player at a time.
        for other in earlier.iter().rev().take(4 * MOST_SLOTS).rev().filter(|other| other.player == ui_event.player) {
            slots.insert(&other.slot, other.json.is_some() && !other.slot.is_empty());
        }
        slots.insert(&ui_event.slot, true);
        if slots.values().filter(|is_filled| **is_filled).count() > MOST_SLOTS {
            let limit = format!("a screen holds {MOST_SLOTS} counters, bars, markers, scoreboards and panels at most");
            return Err(Refused::out_of_range(limit));
        }
        Ok(())
    }

    pub(crate) fn show(&mut self, ui_event: &UiEvent, map: &mut Map) {
        let shown = |json: Option<&str>| EncodedUiEvent::new(&ui_event.slot, json.unwrap_or(CLEAR).into());
        match ui_event.player {
            Some(player) if ui_event.slot.is_empty() => map.clients().show(player, &shown(ui_event.json.as_deref())),
            None if ui_event.slot.is_empty() => {
                let reach = map.def().view_distance + EARSHOT_MARGIN_METRES;
                map.clients().show_all(&shown(ui_event.json.as_deref()), ui_event.near.map(|centre| (centre, reach)));
            }
            Some(player) => {
                let has_changed = self.players.get_mut(&player.to_bits()).is_some_and(|screen| screen.put(ui_event));
                if has_changed {
                    map.clients().show(player, &shown(ui_event.json.as_deref().or(self.everyone.get(&ui_event.slot))));
                }
            }
            None if self.everyone.put(ui_event) => {
                map.clients().show_all(&shown(ui_event.json.as_deref()), None);
                for (bits, screen) in &self.players {
                    if let Some(own) = screen.get(&ui_event.slot) {
                        map.clients().show(Handle::from_bits(*bits), &shown(Some(own)));
                    }
                }
            }
            None => {}
        }
    }

    /// Sends a new page the slots that everyone sees, and then this player's own.
    pub(crate) fn open(&mut self, player: Handle, map: &mut Map) {
        let own = self.players.entry(player.to_bits()).or_default();
        for (slot, json) in self.everyone.filled().chain(own.filled()) {
            map.clients().show(player, &EncodedUiEvent::new(slot, json.into()));
        }
    }

    /// Whether what a player has in a slot holds this key. Text cannot pass for one, since its quotes are escaped.
    pub(crate) fn has_key(&self, player: Handle, slot: &str, key: u32) -> bool {
        let json = self.players.get(&player.to_bits()).and_then(|screen| screen.get(slot));
        json.is_some_and(|json| [',', '}'].iter().any(|end| json.contains(&format!("\"key\":{key}{end}"))))
    }

    pub(crate) fn close(&mut self, player: Handle) {
        self.players.remove(&player.to_bits());
    }
}
