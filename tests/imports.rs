//! Imports point one way.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::Visit;
use syn::{Item, UseTree, Visibility};

/// Each may use only those before it.
const ORDER: [&str; 24] = [
    "base/diagnostic",
    "base/simd",
    "base/sampling",
    "base/film",
    "assets/mesh",
    "assets/texture",
    "assets/environment",
    "scene",
    "formats",
    "engine/prepared",
    "engine/world",
    "engine/trace",
    "engine/raster",
    "engine/shadow",
    "engine/shade",
    "engine/path",
    "engine/lines",
    "engine/render",
    "output",
    "api",
    "command/explain",
    "command/batch",
    "command/window",
    "command/cli",
];

type Route = Vec<String>;

/// What one file says, apart from its tests. Routes start at the crate's root.
#[derive(Default)]
struct Module {
    route: Route,
    children: BTreeSet<String>,
    /// By the name that each gets here.
    imports: BTreeMap<String, Route>,
    /// The routes that it uses itself, and does not only pass on.
    uses: Vec<Route>,
}

impl Module {
    fn absolute(&self, written: &[String]) -> Option<Route> {
        let ups = written.iter().take_while(|part| *part == "super").count();
        match written[0].as_str() {
            "crate" => Some(written[1..].into()),
            "self" => Some([&self.route, &written[1..]].concat()),
            first if ups > 0 || self.children.contains(first) => {
                Some([&self.route[..self.route.len() - ups], &written[ups..]].concat())
            }
            _ => None,
        }
    }

    fn import(&mut self, tree: &UseTree, before: &[String], is_passed_on: bool) {
        let with = |name: &syn::Ident| [before, &[name.to_string()]].concat();
        let written = match tree {
            UseTree::Path(path) => return self.import(&path.tree, &with(&path.ident), is_passed_on),
            UseTree::Group(group) => return group.items.iter().for_each(|it| self.import(it, before, is_passed_on)),
            UseTree::Name(syn::UseName { ident }) | UseTree::Rename(syn::UseRename { ident, .. })
                if ident != "self" =>
            {
                with(ident)
            }
            _ => before.into(),
        };
        if let Some(route) = self.absolute(&written) {
            self.uses.extend((!is_passed_on).then(|| route.clone()));
            self.imports.insert(written[written.len() - 1].clone(), route);
        }
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Use(import) => self.import(&import.tree, &[], !matches!(import.vis, Visibility::Inherited)),
            Item::Mod(module) if module.ident == "tests" || module.content.is_some() => {}
            Item::Mod(module) => _ = self.children.insert(module.ident.to_string()),
            _ => syn::visit::visit_item(self, item),
        }
    }

    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        let written: Route = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        self.uses.extend(self.absolute(&written).filter(|_| written.len() > 1));
        syn::visit::visit_path(self, path);
    }
}

fn read(route: Route, modules: &mut BTreeMap<Route, Module>) {
    let stem = route.iter().fold(Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), |path, part| path.join(part));
    let files = [stem.with_extension("rs"), stem.join("mod.rs"), stem.join("lib.rs")];
    let text = files.iter().find_map(|file| fs::read_to_string(file).ok()).unwrap();
    let mut module = Module { route: route.clone(), ..Module::default() };
    module.visit_file(&syn::parse_file(&text).unwrap());
    for child in module.children.iter().filter(|child| !child.ends_with("tests") && *child != "fixtures") {
        read([&route[..], std::slice::from_ref(child)].concat(), modules);
    }
    modules.insert(route, module);
}

/// The file that defines what a route names.
fn home<'a>(modules: &'a BTreeMap<Route, Module>, route: &[String]) -> &'a Route {
    let module = (0..=route.len()).rev().find_map(|length| modules.get(&route[..length])).unwrap();
    let passed_on = route.get(module.route.len()).and_then(|name| module.imports.get(name));
    passed_on.map_or(&module.route, |onward| home(modules, onward))
}

/// Each file that uses another, with that other.
fn dependencies() -> BTreeSet<(Route, Route)> {
    let mut modules = BTreeMap::new();
    read(Vec::new(), &mut modules);
    let pairs = modules.values().flat_map(|user| user.uses.iter().map(|used| (&user.route, home(&modules, used))));
    let pairs: BTreeSet<_> = pairs.filter(|(user, used)| user != used).map(|(a, b)| (a.clone(), b.clone())).collect();
    let route = |path: &str| path.split('/').map(String::from).collect();
    assert!(pairs.contains(&(route("engine/render/frame"), route("engine/world/placed"))));
    pairs
}

#[test]
fn a_folder_uses_only_those_before_it() {
    let rank = |route: &Route| {
        let file = route.join("/");
        let place = ORDER.iter().position(|folder| Path::new(&file).starts_with(folder));
        place.unwrap_or_else(|| panic!("{file} has no place"))
    };
    let backward: Vec<_> = dependencies().into_iter().filter(|(user, used)| rank(user) < rank(used)).collect();
    assert!(backward.is_empty(), "{backward:?}");
}

#[test]
fn no_two_files_use_each_other() {
    let all = dependencies();
    let mutual: Vec<_> = all.iter().filter(|(a, b)| a < b && all.contains(&(b.clone(), a.clone()))).collect();
    assert!(mutual.is_empty(), "{mutual:?}");
}
