//! Someone who watches a replay. They have no avatar, so nothing in the map can depend on them.

use glam::{DVec3, Vec2};
use holm_protocol::{AvatarReset, EntityId, Pace, ServerMessage, Snapshot, View, append};
use holm_replication::{Frame, Observer, PartyId, Scratch, SharedSurveys, UiEventQueue, ViewRequest, Viewer};
use holm_sim::{Body, Controls, Movement};

use crate::state::MapState;

const NOBODY: EntityId = EntityId(u32::MAX);
/// A client needs an avatar, so it is given one that hangs out of sight.
const HIDING_PLACE: DVec3 = DVec3::new(0.0, 90_000.0, 0.0);

pub(super) struct Spectator {
    pub(super) ui_events: UiEventQueue,
    pub(super) spot: Vec2,
    viewer: Viewer,
    frozen: Frame,
    scratch: Scratch,
    pace_sent: Option<Pace>,
}

impl Spectator {
    /// Creates a spectator, and appends their arrival message to `out`.
    pub(super) fn new(MapState { def, tick, entities, .. }: &mut MapState, out: &mut Vec<u8>) -> Self {
        let (kind, tick) = (def.player_kind, *tick);
        let movement = Movement { gravity: 0.0, ..def.shared_kind(kind).movement };
        let (body, controls) = (Body { is_held: true, ..Body::at(HIDING_PLACE) }, Controls::default());
        let place =
            AvatarReset { is_arrival: true, epoch: 0, id: NOBODY, kind, tick, ride: None, body, movement, controls };
        append(out, &ServerMessage::AvatarReset(place));
        Self {
            ui_events: UiEventQueue::default(),
            spot: Vec2::ZERO,
            viewer: Viewer::new(0),
            frozen: entities.frame.freeze(),
            scratch: Scratch::new(SharedSurveys::default()),
            pace_sent: None,
        }
    }

    /// Appends a snapshot of what a member of `party` would see.
    pub(super) fn write(&mut self, frame: &mut Frame, party: Option<PartyId>, pace: Pace, out: &mut Vec<u8>) {
        frame.freeze_into(&mut self.frozen);
        // The view is surveyed every time, since the camera moves even while the replay is paused.
        let observer = Observer { id: NOBODY, party };
        let request = ViewRequest { observer, spot: self.spot, view: View::default(), must_look_again: true };
        if self.pace_sent.replace(pace) != Some(pace) {
            append(out, &ServerMessage::Pace(pace));
        }
        let (tick, records) = (frame.tick, self.viewer.write(&request, &self.frozen, &mut self.scratch));
        append(out, &ServerMessage::Snapshot(Snapshot { sequence: 0, tick, receipt: None, own: None, records }));
        self.ui_events.write(out);
    }
}
