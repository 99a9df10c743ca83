use std::time::{Duration, Instant};

use godot::classes::{
    Button, Camera3D, ColorRect, InputEvent, InputEventMouseMotion, Label, OptionButton, ProgressBar, SpinBox,
};
use godot::global::HorizontalAlignment;
use godot::prelude::*;
use stealth_core::Vec3;
use stealth_core::level::{Coverage, Stance};

use super::{Input, Page, Status};
use crate::editor::base::convert::{from_vector2, from_vector3};
use crate::editor::base::drawing::Drawing;
use crate::editor::base::tree::edited_scene;
use crate::editor::base::widgets::{Panel, scaled};
use crate::editor::base::{counted, editor_icon};
use crate::editor::coverage::{Grid, Request, Survey, colour, paint, share_under};

/// The part of a frame that the map may take.
const SLICE: Duration = Duration::from_millis(25);

struct CoveragePage {
    seconds: Gd<SpinBox>,
    tile_side: Gd<SpinBox>,
    heights: [Gd<SpinBox>; 2],
    light: Gd<OptionButton>,
    stance: Gd<OptionButton>,
    run: Gd<Button>,
    progress: Gd<ProgressBar>,
    reading: Gd<Label>,
    survey: Option<Survey>,
    map: Option<(Box<Coverage>, Grid)>,
    drawing: Option<Drawing>,
}

pub fn build(panel: &Panel) -> Box<dyn Page> {
    panel.heading("Time Watched");
    let row = panel.row();
    let run = row.button("Run", "", "", "Play every patrol and sweep, and paint the floor by how often it is watched.");
    row.icon_button("ClearMap", "Clear", "Remove the map from the view.");
    let mut progress = panel.add("Progress", ProgressBar::new_alloc());
    progress.set_max(1.0);

    let stance =
        panel.field("Player is", "Both stances are measured in one run.").choice("Stance", &["Standing", "Crouching"]);
    let (swatches, captions) = (panel.row(), panel.row());
    for (share, caption) in [(0.0, "Never"), (0.01, "1%"), (0.25, "25%"), (0.5, "50%"), (1.0, "Always")] {
        let mut swatch = swatches.add("Swatch", ColorRect::new_alloc());
        swatch.set_color(colour(share));
        swatch.set_custom_minimum_size(Vector2::new(0.0, scaled(14.0)));
        let mut label = captions.add("Caption", Label::new_alloc());
        label.set_text(caption);
        label.set_clip_text(true);
        label.set_horizontal_alignment(HorizontalAlignment::CENTER);
    }
    let reading = panel.paragraph("Reading", "");
    panel.heading("Simulation");
    let seconds = panel.field("Play for", "How long patrols and sweeps are played. Cover a few rounds of the longest.");
    let seconds = seconds.number("Seconds", 120.0, [1.0, 3600.0, 1.0], "s");
    let tile_side = panel.field("Tile size", "Half the size takes four times as long.");
    let tile_side = tile_side.number("TileSize", 0.5, [0.1, 4.0, 0.05], "m");
    let light = panel
        .field("Darkness", "Whether the dark hides the player. By default, if a StealthTarget here has use_light.");
    let light = light.choice("Darkness", &["As the Target", "Hides", "Ignored"]);
    panel.heading("Player Height");
    let heights = [("Standing", 1.8), ("Crouching", 1.0)].map(|(name, height)| {
        panel.field(name, "The height of the player's collision shape, in 3D.").number(
            name,
            height,
            [0.2, 10.0, 0.05],
            "m",
        )
    });
    let (survey, map, drawing) = (None, None, None);
    let mut page =
        CoveragePage { seconds, light, tile_side, heights, stance, run, progress, reading, survey, map, drawing };
    page.set_survey(None);
    Box::new(page)
}

impl Page for CoveragePage {
    fn act(&mut self, event: &str, scene: &Gd<Node>) -> Option<Status> {
        match event {
            "Stance" => self.show(scene),
            "Run" if self.survey.is_some() => {
                self.set_survey(None);
                Some(Status::info("Canceled."))
            }
            "Run" => {
                let value = |spin: &Gd<SpinBox>| spin.get_value() as f32;
                let heights = self.heights.each_ref().map(value);
                let uses_light = (self.light.get_selected() > 0).then(|| self.light.get_selected() == 1);
                let request =
                    Request { seconds: value(&self.seconds), tile_side: value(&self.tile_side), heights, uses_light };
                let started = Survey::new(scene, &request).map(|survey| self.set_survey(Some(survey)));
                Some(started.map_or_else(Status::warning, |()| Status::info("")))
            }
            _ => {
                self.leave_scene();
                Some(Status::info(""))
            }
        }
    }

    fn step(&mut self) -> Option<Status> {
        let (survey, start) = (self.survey.as_mut()?, Instant::now());
        let done = std::iter::from_fn(|| (start.elapsed() < SLICE).then(|| survey.step())).flatten().next();
        self.progress.set_value(survey.progress());
        self.map = Some((done?, survey.grid));
        let stranded = survey.stranded();
        self.set_survey(None);
        let status = self.show(&edited_scene()?)?;
        if stranded == 0 {
            return Some(status);
        }
        let guards = counted(stranded, "guard");
        Some(Status::warning(format!("{} {guards} could not patrol: bake a navigation mesh.", status.text)))
    }

    fn leave_scene(&mut self) {
        self.set_survey(None);
        (self.map, self.drawing) = (None, None);
        self.reading.set_text("");
    }

    fn view_input(&mut self, camera: &Gd<Camera3D>, event: &Gd<InputEvent>) -> Input {
        if let Ok(motion) = event.clone().try_cast::<InputEventMouseMotion>() {
            let at = motion.get_position();
            let [from, ray] = [camera.project_ray_origin(at), camera.project_ray_normal(at)].map(from_vector3);
            self.read(from, ray, false);
        }
        Input::Passed
    }

    fn point_at(&mut self, place: Vector2) {
        self.read(from_vector2(place) + Vec3::Y, Vec3::NEG_Y, true);
    }
}

impl CoveragePage {
    /// Shows the share of the tile that a ray of the 3D or the 2D view meets.
    fn read(&mut self, from: Vec3, ray: Vec3, is_flat: bool) {
        if let Some((map, grid)) = self.map.as_ref().filter(|(_, grid)| grid.is_flat == is_flat) {
            let share = share_under(map, self.stance(), grid.side, from, ray);
            self.reading.set_text(&match share {
                None => String::new(),
                Some(0.0) => "Under the pointer: never watched.".into(),
                Some(share) => format!("Under the pointer: watched {:.0}% of the time.", (share * 100.0).max(1.0)),
            });
        }
    }

    fn stance(&self) -> Stance {
        if self.stance.get_selected() == 1 { Stance::Crouching } else { Stance::Standing }
    }

    fn set_survey(&mut self, survey: Option<Survey>) {
        let (text, icon) = if survey.is_some() { ("Cancel", "Stop") } else { ("Paint Coverage", "Play") };
        self.run.set_text(text);
        self.run.set_button_icon(editor_icon(icon).as_ref());
        self.progress.set_value(0.0);
        self.progress.set_visible(survey.is_some());
        self.survey = survey;
    }

    fn show(&mut self, scene: &Gd<Node>) -> Option<Status> {
        let (map, grid) = self.map.as_ref()?;
        self.drawing = paint(scene, map, self.stance(), *grid);
        let shares = || map.shares(self.stance()).map(|(_, share)| share);
        if shares().len() == 0 {
            return Some(Status::warning("There is no floor to stand on near the guards. Give the floor a collider."));
        }
        let percent = |share: f32| 100.0 * shares().filter(|it| *it == share).count() as f32 / shares().len() as f32;
        let (area, never, always) = (shares().len() as f32 * grid.area(), percent(0.0), percent(1.0));
        Some(Status::info(format!("Of {area:.0} m² of floor, {never:.0}% is never watched and {always:.0}% always.")))
    }
}
