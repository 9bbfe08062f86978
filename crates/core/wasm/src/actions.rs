//! What the player does.

use std::f32::consts::TAU;

use holm_client::Play;
use holm_protocol::{ActKind, ClientMessage, PartyRequest, Press, View, VoiceFrame};
use holm_sim::{Angle, Controls, Mode};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::Core;

#[wasm_bindgen]
impl Core {
    /// `forward` and `right` run from -1 to 1.
    pub fn steer(&mut self, forward: f32, right: f32, run: bool, yaw: f32, head_yaw: f32, head_pitch: f32) {
        let [forward, right] = [forward, right].map(|axis| (axis * f32::from(Controls::FULL)) as i8);
        let [head_yaw, head_pitch] = [head_yaw, head_pitch].map(|angle| (angle / TAU * 256.0) as i8);
        let controls = self.client.controls();
        *controls = Controls { forward, right, run, yaw: Angle::from_radians(yaw), head_yaw, head_pitch, ..*controls };
    }

    pub fn jump(&mut self) {
        let controls = self.client.controls();
        controls.jumps = controls.jumps.wrapping_add(1);
    }

    pub fn dash(&mut self) {
        let controls = self.client.controls();
        controls.dashes = controls.dashes.wrapping_add(1);
    }

    /// Sets the held control that climbs, sinks and drifts, from -1 to 1. It is sent only while it can do something.
    pub fn lift(&mut self, amount: f32) {
        let matters =
            self.client.play().map(Play::movement).is_some_and(|it| it.flies || matches!(it.mode, Mode::Wheels(_)));
        self.client.controls().lift = if matters { (amount * f32::from(Controls::FULL)) as i8 } else { 0 };
    }

    pub fn is_flying(&self) -> bool {
        self.client.play().is_some_and(|play| play.movement().flies)
    }

    pub fn can_jump(&self) -> bool {
        self.client.play().is_some_and(|play| play.movement().jump > 0.0)
    }

    pub fn can_dash(&self) -> bool {
        self.client.play().is_some_and(|play| play.movement().dash.is_some())
    }

    /// Presses the key of one of the world's actions, or lets it go.
    pub fn act(&mut self, action: u8, is_down: bool, yaw: f32, pitch: f32) {
        let kind = if is_down { ActKind::Action(action) } else { ActKind::Release(action) };
        self.client.act(kind, Angle::from_radians(yaw), Angle::from_radians(pitch));
    }

    pub fn press(&mut self, key: u32, turn: u32, numbers: Vec<f64>, text: String) {
        self.client.send(&ClientMessage::Press(Press { key, turn, numbers, text }));
    }

    /// Interacts with the entity that the last `draw` offered.
    pub fn interact(&mut self) {
        if let Some((_, _, id)) = self.offered {
            self.client.act(ActKind::Interact(id), Angle(0), Angle(0));
        }
    }

    /// The camera's position is relative to the avatar.
    pub fn set_view(&mut self, distance: f32, camera_x: f32, camera_z: f32) {
        self.client.set_view(View { distance: distance as u16, camera: [camera_x as i8, camera_z as i8] });
    }

    pub fn say(&mut self, text: String) {
        self.client.send(&ClientMessage::Chat(text));
    }

    pub fn speak(&mut self, sequence: u16, is_for_party: bool, opus: Vec<u8>) {
        self.client.speak(VoiceFrame { sequence, is_for_party, opus });
    }

    pub fn deafen(&mut self, is_deaf: bool) {
        self.client.send(&ClientMessage::Deafen(is_deaf));
    }

    pub fn ask_for_players(&mut self, filter: String) {
        self.client.send(&ClientMessage::Players(filter));
    }

    pub fn answer(&mut self, dialogue: u32, choice: Option<u8>) {
        self.client.send(&ClientMessage::Answer { dialogue, choice });
    }

    pub fn send(&mut self, name: String, json: String) {
        self.client.send(&ClientMessage::Custom { name, json });
    }

    pub fn invite(&mut self, name: String) {
        self.client.send(&ClientMessage::Party(PartyRequest::Invite(name)));
    }

    pub fn join_party(&mut self, code: String) {
        self.client.send(&ClientMessage::Party(PartyRequest::Join(code)));
    }

    /// Removes the member with this number. Without one, the player leaves the party.
    pub fn remove_from_party(&mut self, member: Option<f64>) {
        self.client
            .send(&ClientMessage::Party(member.map_or(PartyRequest::Leave, |it| PartyRequest::Remove(it as u64))));
    }

    pub fn inspect(&mut self, is_on: bool) {
        self.client.send(&ClientMessage::Inspect(is_on));
    }
}
