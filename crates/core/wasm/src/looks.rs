//! What JavaScript asks of one entity when its revision changes. A place of -1 is the player's own.

use holm_client::Remote;
use holm_protocol::{ClipEnding, FieldValue, Health, Performance};
use serde::Serialize;
use ts_rs::TS;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{Core, to_json};

/// What scripts have changed about a figure.
#[derive(Default, Serialize, TS)]
#[ts(optional_fields)]
pub(crate) struct Looks<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    health: Option<Health>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tint: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    performance: Option<PlayingClip>,
    /// Each item, and its node or -1.
    worn: Vec<(u16, i32)>,
    #[serde(rename = "hiddenNodes")]
    hidden_nodes: &'a [u16],
    ropes: Vec<RopeEnds>,
}

/// `from` is in the figure's own space, from its pivot. `to` is measured from the position of `entity`, if there is one.
#[derive(Serialize, TS)]
pub(crate) struct RopeEnds {
    from: [f32; 3],
    entity: Option<u32>,
    to: [f32; 3],
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct PlayingClip {
    clip: u16,
    /// `began` is a tick, and `age` is in seconds.
    began: u32,
    age: f32,
    rate: f32,
    is_upper_body: bool,
    ending: ClipEnding,
}

#[derive(Serialize, TS)]
pub(crate) struct FieldState<'a> {
    index: usize,
    #[ts(inline)]
    value: Scalar<'a>,
}

#[derive(Serialize, TS)]
#[serde(untagged)]
enum Scalar<'a> {
    Flag(bool),
    Number(f64),
    Text(&'a str),
}

#[wasm_bindgen]
impl Core {
    pub fn name_at(&self, place: i32) -> Option<String> {
        Some(self.remote(place)?.identity.name.clone())
    }

    pub fn prompt_at(&self, place: i32) -> Option<String> {
        self.remote(place)?.appearance.as_ref()?.prompt.clone()
    }

    pub fn lights_at(&self, place: i32) -> Option<String> {
        self.remote(place)?.appearance.as_ref()?.lights.as_deref().map(Into::into)
    }

    /// Returns a `Looks`.
    pub fn looks_at(&self, place: i32) -> String {
        let Some((play, look)) = self.client.play().zip(self.remote(place).and_then(|it| it.appearance.as_ref()))
        else {
            return to_json(&Looks::default());
        };
        to_json(&Looks {
            label: look.label.as_deref(),
            health: look.health,
            tint: look.tint.map(|[red, green, blue]| u32::from_be_bytes([0, red, green, blue])),
            performance: look.performance.map(|Performance { clip, began, rate, is_upper_body, ending }| PlayingClip {
                clip,
                began: began.0,
                age: play.seconds_since(began),
                rate,
                is_upper_body,
                ending,
            }),
            worn: look.worn.iter().map(|worn| (worn.item, worn.node.map_or(-1, i32::from))).collect(),
            hidden_nodes: &look.hidden_nodes,
            ropes: (look.ropes.iter())
                .map(|it| RopeEnds { from: it.from.into(), entity: it.entity.map(|id| id.0), to: it.to.into() })
                .collect(),
        })
    }

    /// Returns a list of `FieldState`.
    pub fn fields_at(&self, place: i32) -> String {
        let fields = self.remote(place).into_iter().flat_map(|remote| remote.fields()).map(|field| FieldState {
            index: field.index.into(),
            value: match &field.value {
                FieldValue::Flag(flag) => Scalar::Flag(*flag),
                FieldValue::Number(number) => Scalar::Number(*number),
                FieldValue::Text(text) => Scalar::Text(text),
            },
        });
        to_json(&fields.collect::<Vec<_>>())
    }
}

impl Core {
    fn remote(&self, place: i32) -> Option<&Remote> {
        let play = self.client.play()?;
        usize::try_from(place).map_or_else(|_| play.own_remote(), |place| play.remote(place))
    }
}
