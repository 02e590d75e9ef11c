use super::*;
use crate::scene::Vector;

#[test]
fn a_click_selects_what_it_sees_and_tab_reaches_everything() {
    let mut session = Session::with_ball_selected();
    assert_eq!(session.selection(), "sphere, line 5: at 2,0,0  diameter 3");
    session.editor.gesture(Gesture::Click(SKY));
    assert_eq!(session.selection(), "");
    let tabbed = [(); 6].map(|()| {
        session.act(&[Action::SelectNext]);
        session.selection().split(':').next().unwrap().to_owned()
    });
    assert_eq!(tabbed, ["sphere, line 5", "plane, line 6", "light, line 4", "camera, line 2", "camera, line 3", ""]);
}

#[test]
fn each_loose_triangle_is_picked_by_itself() {
    let scene = "C 0,0,8 0,0,-1 90\ntr -5,-2,0 -1,-2,0 -3,2,0 9,9,9\ntr 0,-2,0 4,-2,0 2,2,0 9,9,9";
    let mut session = Session::open(&[("a.rt", scene)]);
    session.editor.gesture(Gesture::Click(BALL));
    assert!(session.selection().starts_with("triangle, line 3"));
}

#[test]
fn the_right_arrow_moves_to_the_right_of_the_screen_in_either_hand() {
    for (left_handed, click, camera, moved) in
        [(false, BALL, 0, "2.2,0.0,0"), (true, [36.0, 32.0], 0, "1.8,0.0,0"), (false, BALL, 1, "2,0.0,-0.2")]
    {
        let reading = Reading { left_handed, ..Reading::default() };
        let mut session = Session::open_with(&[("room.rt", ROOM)], reading, Settings::default());
        session.editor.gesture(Gesture::Click(click));
        session.act(&vec![Action::NextCamera; camera]);
        session.act(&[nudge(Nudge::Move(0), 1), Action::Save]);
        assert_eq!(session.on_disk(), ROOM.replace("2,0.0,0", moved));
    }
}

#[test]
fn undoing_past_a_save_restores_every_byte() {
    let mut session = Session::with_ball_selected();
    let held = Action::Nudge { nudge: Nudge::Grow, sign: 1, repeats: true };
    session.act(&[GROW, held, Action::Save]);
    assert_eq!(session.on_disk(), ROOM.replace("\t3", "\t3.63"));
    session.act(&[Action::Undo, Action::Save]);
    assert_eq!(session.on_disk(), ROOM);
    session.act(&[Action::Redo, Action::Save, Action::Undo, GROW]);
    assert_eq!(session.editor.title(), "*room.rt - tessray");
    session.act(&[Action::Redo, Action::Save]);
    assert_eq!((session.on_disk(), session.editor.title()), (ROOM.replace("\t3", "\t3.3"), "room.rt - tessray".into()));
}

#[test]
fn moving_the_view_edits_nothing_until_it_is_stored() {
    let mut session = Session::open(&[("room.rt", ROOM)]);
    // A tenth of a second at 0.6 of the 8 to the floor's point.
    session.editor.fly(Vector::z(), Duration::from_millis(100));
    session.act(&[Action::Save]);
    assert_eq!(session.on_disk(), ROOM);
    session.act(&[Action::StoreView, Action::Save]);
    assert_eq!(session.on_disk(), ROOM.replace("c 0,0,8", "c 0,0,7.52"));
}

#[test]
fn quitting_with_unsaved_edits_takes_two_presses_in_a_row() {
    let mut session = Session::with_ball_selected();
    session.act(&[GROW, Action::Quit, GROW, Action::Quit]);
    assert!(!session.editor.has_quit() && session.notice().contains("unsaved"));
    session.act(&[Action::Quit]);
    assert!(session.editor.has_quit() && session.on_disk() == ROOM);

    let mut session = Session::with_ball_selected();
    session.act(&[GROW, Action::Undo, nudge(Nudge::Turn(0), 1), Action::Quit]);
    assert!(session.editor.has_quit());
}

#[test]
fn no_edit_goes_past_what_a_file_can_hold() {
    let mut session = Session::with_ball_selected();
    session.act(&[GROW; 400]);
    session.act(&[Action::Save]);
    assert!(session.on_disk() != ROOM && crate::Scene::open(&session.file).is_ok());
}

#[test]
fn a_model_says_that_it_cannot_be_edited() {
    let mut session = Session::open(&[("a.obj", TRIANGLE)]);
    for action in [GROW, Action::StoreView, Action::Delete, Action::Copy] {
        session.act(&[Action::SelectNext, action]);
        assert!(session.notice().contains("cannot be edited") && session.on_disk() == TRIANGLE);
    }
}

#[cfg(unix)]
#[test]
fn saving_keeps_links_and_permissions_and_respects_a_read_only_file() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let mut session = Session::with_ball_selected();
    let real = session.folder.path().join("real.rt");
    fs::rename(&session.file, &real).unwrap();
    symlink(&real, &session.file).unwrap();
    for (mode, expected, title) in [(0o440, ROOM.into(), "*room"), (0o640, ROOM.replace("\t3", "\t3.63"), "room")] {
        fs::set_permissions(&real, fs::Permissions::from_mode(mode)).unwrap();
        session.act(&[GROW, Action::Save]);
        assert_eq!(
            (fs::read_to_string(&real).unwrap(), real.metadata().unwrap().permissions().mode() & 0o777),
            (expected, mode)
        );
        assert!(session.file.is_symlink() && session.editor.title().starts_with(title));
    }
    assert_eq!(fs::read_dir(session.folder.path()).unwrap().count(), 2);
}

#[test]
fn a_copy_saves_as_an_added_line_and_a_removal_as_a_missing_one() {
    let mut session = Session::with_ball_selected();
    session.act(&[GROW, Action::Copy]);
    assert!(session.selection().starts_with("sphere, line 8: at 2,0,0  diameter 3.3"));
    session.act(&[GROW, Action::Save]);
    let copy = "\r\nsp  2,0.0,0\t3.63 255,40,40 # ball";
    assert_eq!(session.on_disk(), ROOM.replace("\t3 ", "\t3.3 ") + copy);

    session.act(&[Action::SelectPrevious, Action::SelectPrevious, Action::Delete, Action::Save]);
    assert_eq!(session.on_disk(), ROOM.replace("sp  2,0.0,0\t3 255,40,40 # ball\r\n", "") + copy);
    assert_eq!(session.editor.document().description().objects.len(), 2);

    session.act(&[Action::Undo, Action::Undo, Action::Undo, Action::Undo, Action::Save]);
    assert_eq!(session.on_disk(), ROOM);
}

#[test]
fn the_view_outlasts_its_camera_and_the_last_camera_stays() {
    let mut session = Session::open(&[("room.rt", ROOM)]);
    let view = session.editor.order().camera;
    session.act(&[
        Action::SelectPrevious,
        Action::SelectPrevious,
        Action::Delete,
        Action::SelectPrevious,
        Action::Delete,
    ]);
    assert!(session.notice().contains("last camera") && session.editor.order().camera == view);
}

#[test]
fn an_edit_writes_out_what_an_option_overruled() {
    let scene = "C 0,0,8 0,0,1 90 at=0,0,0\nobj a.obj rest=-2 # on the floor\n";
    let mut session = Session::open(&[("a.rt", scene), ("a.obj", TRIANGLE)]);
    session.act(&[Action::SelectNext, GROW, Action::SelectNext, GROW, Action::Save]);
    assert_eq!(session.on_disk(), "C 0,0,8 0,0,-1 95\nobj a.obj 0,-2,0 0,0,0 1.1 # on the floor\n");
}

#[test]
fn a_model_is_saved_as_a_scene_beside_it_and_never_over_a_file() {
    let mut session = Session::open(&[("a.obj", TRIANGLE), ("a.rt", "mine")]);
    session.act(&[Action::Save]);
    let [mine, saved] = ["a.rt", "a-2.rt"].map(|name| fs::read_to_string(session.folder.path().join(name)).unwrap());
    assert!(mine == "mine" && saved.contains("obj \"a.obj\""));
}

#[test]
fn unsaved_edits_have_a_copy_until_they_are_saved() {
    let mut session = Session::with_ball_selected();
    session.editor.rescue = Some(Default::default());
    let copy = session.folder.path().join("room-unsaved.rt");
    session.act(&[GROW]);
    session.wait_until(|_| fs::read_to_string(&copy).is_ok_and(|text| text.contains("3.3")));
    session.act(&[Action::Save]);
    session.wait_until(|_| !copy.exists());
}
