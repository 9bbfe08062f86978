//! What JavaScript asks of one entity when its revision changes. A place of -1 is the player's own.

use holm_client::Remote;
use holm_protocol::FieldValue;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::Core;

#[wasm_bindgen]
impl Core {
    pub fn name_at(&self, place: i32) -> Option<String> {
        Some(self.remote(place)?.identity.name.clone())
    }

    pub fn label_at(&self, place: i32) -> Option<String> {
        self.remote(place)?.appearance.as_ref()?.label.clone()
    }

    pub fn prompt_at(&self, place: i32) -> Option<String> {
        self.remote(place)?.appearance.as_ref()?.prompt.clone()
    }

    /// Health and its most; tint; the clip that plays, the tick and the seconds since it began, its rate, whether it is for
    /// the upper body, and its ending; then each item and its node. What it lacks is -1.
    pub fn looks_at(&self, place: i32) -> Vec<f64> {
        let Some((play, look)) = self.client.play().zip(self.remote(place).and_then(|it| it.appearance.as_ref()))
        else {
            return vec![-1.0; 9];
        };
        let mut numbers = look.health.map_or([-1.0; 2], |health| [health.left, health.most].map(f64::from)).to_vec();
        numbers.push(look.tint.map_or(-1.0, |[red, green, blue]| u32::from_be_bytes([0, red, green, blue]).into()));
        numbers.extend(look.performance.map_or([-1.0; 6], |it| {
            let (age, ending) = (play.seconds_since(it.began).into(), (it.ending as u8).into());
            [it.clip.into(), it.began.0.into(), age, it.rate.into(), it.is_upper_body.into(), ending]
        }));
        numbers.extend(look.worn.iter().flat_map(|worn| [worn.item.into(), worn.node.map_or(-1.0, f64::from)]));
        numbers
    }

    /// Each field as its index, its type and its value, with a colon after the first two.
    pub fn fields_at(&self, place: i32) -> Vec<String> {
        let fields = self.remote(place).into_iter().flat_map(|remote| remote.fields());
        fields
            .map(|field| match &field.value {
                FieldValue::Flag(flag) => format!("{}:flag:{flag}", field.index),
                FieldValue::Number(number) => format!("{}:number:{number}", field.index),
                FieldValue::Text(text) => format!("{}:text:{text}", field.index),
            })
            .collect()
    }
}

impl Core {
    fn remote(&self, place: i32) -> Option<&Remote> {
        let play = self.client.play()?;
        usize::try_from(place).map_or_else(|_| play.own_remote(), |place| play.remote(place))
    }
}
