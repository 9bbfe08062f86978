//! A map's `[[platform]]` entries, which move along a route.

use glam::{DVec3, Vec3};
use holm_format as format;
use holm_protocol::PlatformData;
use holm_sim::{Route, Swing};

use super::parts::Parts;
use super::places::Ground;
use super::props::{Props, box_place, model_position};
use super::template::Template;
use crate::assets::Assets;
use crate::{looks, scene};

impl Props {
    pub(super) fn add_platform(
        &mut self,
        platform: &format::Platform,
        ground: &Ground,
        assets: &mut Assets,
    ) -> Option<()> {
        let path: Vec<DVec3> = platform.path.iter().map(|stop| ground.position_on_map(stop)).collect();
        let (template, position, scale) = Self::platform_body(platform, ground, assets)?;
        let is_part = Parts::is_wanted(&platform.naming);
        if !(is_part || (template.is_solid && template.is_visible)) {
            platform.span.report("a platform is always solid and visible", "remove `solid` and `visible`");
            return None;
        }
        if platform.path.is_refused() {
            return None;
        }
        // A platform's stops are written like its `at`, so a box that stands on the ground also stands on each stop.
        let first = platform.placing.at.as_ref().map_or(position, |at| ground.position(at));
        let route = Route {
            stops: std::iter::once(first).chain(path).map(|stop| (stop - first).as_vec3()).collect(),
            speed: *platform.speed,
            pause: *platform.pause,
            spin: platform.spin.to_radians(),
            swing: platform.swing.as_ref().map(|it| Swing {
                angle: it.angle.to_radians(),
                length: *it.length,
                seconds: *it.seconds,
                tilts: *it.tilts,
            }),
        };
        let placement = template.placement(position, platform.placing.rotation.radians().into(), scale);
        if is_part {
            self.add_part(
                &template,
                &platform.naming,
                placement,
                platform.placing.rotation.radians().into(),
                Some(route),
            );
            return Some(());
        }
        let collider = self.collider(&template, placement);
        self.platforms.push(PlatformData { collider, route });
        let lights = template.lights(placement.scale);
        self.drawn_platforms.push(scene::Platform { look: template.look, scale: placement.scale.to_array(), lights });
        Some(())
    }

    /// Returns the model or the box that a platform is, with its position and scale.
    fn platform_body<'a>(
        platform: &'a format::Platform,
        ground: &Ground,
        assets: &mut Assets,
    ) -> Option<(Template<'a>, DVec3, Vec3)> {
        let format::Platform { model, fit, scale, size, colour, finish, placing, scenery, .. } = platform;
        if model.is_written() {
            let reason = ", since there is a `model`";
            size.forbid(reason);
            colour.forbid(reason);
            looks::forbid_finish(finish, reason);
            let template = Template::of_model(model.as_ref()?, fit, scenery, false, assets)?;
            Some((template, model_position(placing, ground)?, Vec3::from(scale.value)))
        } else {
            let reason = ", since there is no `model`: a box has a `size`";
            fit.height.forbid(reason);
            fit.lift.forbid(reason);
            scale.forbid(reason);
            let size = size.require(if ground.is_side_view() { "[4, 2]" } else { "[4, 2, 0.5]" });
            let (position, size) = box_place(placing, *size, ground)?;
            Some((Template::of_box(scenery, colour).finished(finish, colour, assets), position, size))
        }
    }
}
