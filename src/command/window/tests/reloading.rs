use super::*;
use crate::scene::Vector;

fn has_objects(count: usize) -> impl Fn(&Session) -> bool {
    move |session| session.editor.order().scene.object_count() == count
}

#[test]
fn a_typo_keeps_the_last_scene_and_a_reload_keeps_the_view() {
    let mut session = Session::with_ball_selected();
    session.editor.fly(Vector::x(), Duration::from_millis(50));
    let view = session.editor.order().camera;
    for mended in [ROOM.to_owned(), format!("sp 0,0,0 1 9,9,9\n{ROOM}")] {
        session.write("room.rt", &ROOM.replace("sp ", "sp oops "));
        session.wait_until(|session| !session.editor.captions().fault.is_empty());
        assert!(session.editor.captions().fault[0].starts_with("room.rt:5: error") && has_objects(2)(&session));
        session.write("room.rt", &mended);
        session.wait_until(|session| session.editor.captions().fault.is_empty());
    }
    assert!(has_objects(3)(&session) && session.editor.order().camera == view && session.selection().is_empty());
}

#[test]
fn the_view_outlasts_its_camera() {
    let mut session = Session::open(&[("room.rt", ROOM)]);
    session.act(&[Action::NextCamera]);
    let view = session.editor.order().camera;
    session.write("room.rt", "C 1,1,1 0,0,1 50");
    session.wait_until(has_objects(0));
    assert_eq!(session.editor.order().camera, view);
}

#[test]
fn a_file_that_changed_under_edits_is_overwritten_only_after_a_warning_of_that_very_change() {
    let mut session = Session::with_ball_selected();
    session.act(&[GROW]);
    for theirs in ["C 0,0,0 0,0,1 50", "C 0,0,0 0,0,1 60"] {
        session.write("room.rt", theirs);
        session.act(&[Action::Save]);
        assert!(session.notice().starts_with("Not saved") && session.on_disk() == theirs);
    }
    session.act(&[Action::Save]);
    assert_eq!(session.on_disk(), ROOM.replace("\t3", "\t3.3"));
}

#[test]
fn reloading_waits_for_unsaved_edits_to_be_undone() {
    let mut session = Session::with_ball_selected();
    session.act(&[GROW]);
    session.write("room.rt", "C 0,0,0 0,0,1 50");
    session.wait_until(|session| session.notice().contains("changed on disk"));
    assert!(session.selection().ends_with("diameter 3.3"));
    session.act(&[Action::Undo]);
    session.wait_until(has_objects(0));
}

#[cfg(unix)]
#[test]
fn edits_outlast_a_mesh_that_turns_up_and_changes() {
    let scene = ROOM.replace("l 4,6,8 .8", "obj late.obj");
    let mut session = Session::open(&[("room.rt", &scene)]);
    session.editor.gesture(Gesture::Click(BALL));
    session.act(&[GROW]);
    session.write("late.obj", TRIANGLE);
    File::open(session.folder.path()).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    session.wait_until(has_objects(3));
    session.write("late.obj", &TRIANGLE.replace("v 1", "v 70"));
    session.wait_until(|session| session.editor.order().scene.bounds().unwrap()[1][0] == 70.0);
    assert_eq!(session.editor.order().scene.bounds().unwrap()[0][1], -1.5 * 1.1);
    session.act(&[Action::Save]);
    assert_eq!(session.on_disk(), scene.replace("\t3", "\t3.3"));
}
