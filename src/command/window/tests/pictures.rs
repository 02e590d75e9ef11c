use super::*;
use crate::api::{Renderer, Scene};
use crate::base::film::Image;
use crate::command::window::preview::{Picture, Progress, Worker, finer_draft};
use crate::engine::render::{Mode, Shading};
use crate::engine::shade::Show;
use crate::scene::Vector;

fn worker() -> Worker {
    Worker::start(rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap())
}

/// The first picture of the editor's present state that `will_do`.
fn picture(session: &mut Session, worker: &Worker, will_do: fn(Progress) -> bool) -> Picture {
    let order = session.editor.new_order().expect("something has changed");
    worker.order(order.clone());
    loop {
        let picture = worker.pictures.recv_timeout(Duration::from_secs(60)).unwrap().unwrap();
        session.editor.receive(Ok(picture.clone()));
        if picture.order.shares_pixels(&order) && picture.order.selected == order.selected && will_do(picture.progress)
        {
            return picture;
        }
    }
}

fn at_rest(session: &mut Session, worker: &Worker) -> Picture {
    picture(session, worker, |progress| progress == Progress::Finished)
}

fn rendered(session: &Session, settings: Settings) -> Image {
    let (scene, (width, height)) = (Scene::open(&session.file).unwrap(), session.editor.size());
    Renderer::new(&scene, &settings.size(width, height)).unwrap().render().unwrap()
}

#[test]
fn at_rest_it_shows_what_would_be_written_whatever_came_before() {
    let mut session = Session::with_ball_selected();
    let (worker, plain) = (worker(), Settings::default);
    session.editor.fly(Vector::z(), Duration::from_millis(80));
    picture(&mut session, &worker, |_| true);
    for (actions, settings) in [
        (&[Action::NextCamera][..], plain().camera(1)),
        (&[Action::NextCamera, GROW, Action::Save], plain()),
        (&[Action::ToggleShadows, Action::ToggleShading], plain().shadows(false).shading(Shading::Flat)),
        (&[Action::ToggleShading, Action::NextMode, Action::NextView], plain().mode(Mode::Trace).show(Show::Normals)),
    ] {
        session.act(actions);
        assert!(*at_rest(&mut session, &worker).image == rendered(&session, settings), "after {actions:?}");
        session.editor.resize((session.editor.size().0 + 7, 50));
    }
    session.editor.new_order();
    assert!(session.editor.new_order().is_none());
}

#[test]
fn path_mode_refines_to_the_written_picture_though_selections_break_in() {
    let settings = Settings::default().mode(Mode::Path).samples(24);
    let mut session = Session::open_with(&[("room.rt", ROOM)], Reading::default(), settings.clone());
    let worker = worker();
    for click in [SKY, BALL, SKY] {
        session.editor.gesture(Gesture::Click(click));
        picture(&mut session, &worker, |progress| progress != Progress::Draft);
    }
    session.editor.gesture(Gesture::Click(BALL));
    let (shown, written) = (at_rest(&mut session, &worker).image, rendered(&session, settings));
    // The sums are the same, but for their order.
    assert!(shown.width == SIZE.0 && shown.rgb.iter().zip(&written.rgb).all(|(a, b)| a.abs_diff(*b) <= 1));
}

#[test]
fn the_outline_runs_round_the_selected_ball() {
    let mut session = Session::open(&[("a.rt", "C 0,0,5 0,0,-1 90\nsp 0,0,0 6 0,0,0\nsq 0,0,4 0,0,1 1 9,9,9")]);
    let worker = worker();
    session.editor.resize((96, 96));
    session.act(&[Action::SelectNext]);
    // The tangent of the angle whose sine is 3/5, times half the width.
    let (outline, radius) = (at_rest(&mut session, &worker).outline, 0.75 * 48.0);
    let is_on_circle = |&[x, y]: &[u32; 2]| ((x as f32 - 47.25).hypot(y as f32 - 47.25) - radius).abs() < 1.2;
    assert!(outline.len() > 5 * radius as usize && outline.iter().all(is_on_circle));
}

#[test]
fn a_saved_picture_is_sharp_bare_and_never_over_a_file() {
    let mut session = Session::with_ball_selected();
    let worker = worker();
    session.write("room-001.png", "theirs");
    session.act(&[Action::SavePicture]);
    at_rest(&mut session, &worker);
    let saved = image::open(session.folder.path().join("room-002.png")).unwrap().into_rgb8();
    assert!(*saved == rendered(&session, Settings::default()).rgb);
    assert_eq!(fs::read(session.folder.path().join("room-001.png")).unwrap(), b"theirs");
}

#[test]
fn space_plays_a_models_clip_and_pauses_it() {
    let mut reading = Reading::default();
    reading.choice.may_play = true;
    let rig = include_str!("../../../../tests/command/models/rig.gltf");
    let mut session = Session::open_with(&[("rig.gltf", rig)], reading, Settings::default());
    let worker = worker();
    let pass_time = |session: &mut Session| {
        session.clock += Duration::from_millis(300);
        session.editor.tick(session.clock);
    };
    pass_time(&mut session);
    let still = at_rest(&mut session, &worker).image;
    session.act(&[Action::NextPicture]);
    picture(&mut session, &worker, |_| true);
    pass_time(&mut session);
    session.act(&[Action::NextPicture]);
    assert!(at_rest(&mut session, &worker).image != still);
    pass_time(&mut session);
    assert!(session.editor.new_order().is_none());
}

#[test]
fn a_slow_draft_sharpens_in_steps() {
    let mut session = Session::with_ball_selected();
    let finished = at_rest(&mut session, &worker());
    let next = |width, height, milliseconds| {
        let image = Image { width, height, ..Image::default() }.into();
        finer_draft(&Picture {
            image,
            progress: Progress::Draft,
            time: Duration::from_millis(milliseconds),
            ..finished.clone()
        })
    };
    assert_eq!(
        [next(12, 8, 20), next(60, 40, 500), next(96, 64, 900), next(48, 32, 5)],
        [Some((24, 16)), Some(SIZE), None, None]
    );
}
