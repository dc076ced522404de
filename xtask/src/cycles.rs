//! Rejects import cycles between the top-level modules of each workspace crate.
//!
//! A module depends on another if its code, or that of a submodule, has a `crate::` or `super::`
//! path into it, directly or through a `use` in the crate root. `#[cfg(test)]` code is ignored.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use proc_macro2::{TokenStream, TokenTree};
use serde::Deserialize;
use syn::{Attribute, Item, UseTree, visit::Visit};

use crate::process::CommandExt;

/// The last segment of a glob import's path.
const GLOB: &str = "*";

/// Maps each top-level module to its dependencies, each with the location of one reference.
type DependencyGraph = BTreeMap<String, BTreeMap<String, String>>;

#[derive(Deserialize)]
struct CargoMetadata {
    workspace_root: PathBuf,
    packages: Vec<CargoPackage>,
}

#[derive(Deserialize)]
struct CargoPackage {
    targets: Vec<CargoTarget>,
}

#[derive(Deserialize)]
struct CargoTarget {
    src_path: PathBuf,
}

pub fn check_workspace() -> Result<()> {
    let mut cargo = Command::new("cargo");
    let json = cargo.args(["metadata", "--no-deps", "--format-version=1"]).read_stdout()?;
    let metadata: CargoMetadata = serde_json::from_str(&json)?;
    let mut cycles = Vec::new();
    for target in metadata.packages.iter().flat_map(|package| &package.targets) {
        cycles.extend(find_cycles(target.src_path.strip_prefix(&metadata.workspace_root)?)?);
    }
    ensure!(cycles.is_empty(), "import cycles between top-level modules:\n{}", cycles.join("\n"));
    Ok(())
}

/// Returns a description of the shortest cycle through each top-level module, without duplicates.
fn find_cycles(root_file: &Path) -> Result<Vec<String>> {
    let directory = root_file.parent().unwrap_or(Path::new(""));
    let graph = build_graph(&Module::load(root_file, directory)?);
    let mut cycles: BTreeSet<Vec<&str>> = BTreeSet::new();
    for mut cycle in graph.keys().filter_map(|module| find_shortest_cycle(&graph, module)) {
        let start_index = (0..cycle.len()).min_by_key(|&index| cycle[index]).unwrap_or(0);
        cycle.rotate_left(start_index);
        cycles.insert(cycle);
    }
    Ok(cycles.iter().map(|cycle| format_cycle(&graph, cycle)).collect())
}

fn find_shortest_cycle<'a>(graph: &'a DependencyGraph, start: &'a str) -> Option<Vec<&'a str>> {
    let mut visited_modules = BTreeSet::new();
    let mut queue = VecDeque::from([vec![start]]);
    while let Some(path) = queue.pop_front() {
        for dependency in graph[*path.last()?].keys() {
            if dependency == start {
                return Some(path);
            }
            if visited_modules.insert(dependency) {
                queue.push_back([&path[..], &[dependency]].concat());
            }
        }
    }
    None
}

fn format_cycle(graph: &DependencyGraph, cycle: &[&str]) -> String {
    let closed_cycle = [cycle, &cycle[..1]].concat();
    let edges = closed_cycle.array_windows().map(|&[from, to]| format!("\n  {}", graph[from][to]));
    closed_cycle.join(" -> ") + &edges.collect::<String>()
}

fn build_graph(root: &Module) -> DependencyGraph {
    let mut graph = DependencyGraph::new();
    for (name, module) in &root.children {
        let mut references = Vec::new();
        module.collect_root_references(1, &mut references);
        let dependencies = graph.entry(name.clone()).or_default();
        for (file, root_name) in references {
            for dependency in root.children.keys().filter(|other_name| *other_name != name) {
                if root_name == GLOB || root.resolves_to_child(root_name, dependency) {
                    let location = format!("{} uses crate::{root_name}", file.display());
                    dependencies.entry(dependency.clone()).or_insert(location);
                }
            }
        }
    }
    graph
}

#[derive(Default)]
struct Module {
    file: PathBuf,
    children: BTreeMap<String, Module>,
    /// The names of the items that are visible outside this module, including re-exports.
    exported_names: BTreeSet<String>,
    imports: Vec<Import>,
    /// Every path in this module's own code, including imports and macro arguments.
    paths: Vec<Vec<String>>,
}

/// One leaf of a `use` tree.
struct Import {
    /// The name that the import binds, or `GLOB`.
    name: String,
    path: Vec<String>,
}

impl Module {
    /// Parses `file`, and loads its submodules from `child_directory`.
    fn load(file: &Path, child_directory: &Path) -> Result<Self> {
        let source = fs::read_to_string(file).with_context(|| format!("cannot read {file:?}"))?;
        let syntax = syn::parse_file(&source).with_context(|| format!("cannot parse {file:?}"))?;
        Self::from_items(&syntax.items, file, child_directory)
    }

    fn from_items(items: &[Item], file: &Path, child_directory: &Path) -> Result<Self> {
        let mut module = Self { file: file.to_owned(), ..Self::default() };
        for item in items.iter().filter(|item| !is_test_item(item)) {
            module.exported_names.extend(list_exported_names(item));
            match item {
                Item::Mod(declaration) => {
                    let child = Self::load_child(declaration, file, child_directory)?;
                    module.children.insert(declaration.ident.to_string(), child);
                }
                Item::Use(declaration) => {
                    module.imports.extend(flatten_use_tree(&declaration.tree, &[]));
                    module.visit_item(item);
                }
                _ => module.visit_item(item),
            }
        }
        Ok(module)
    }

    fn load_child(declaration: &syn::ItemMod, file: &Path, directory: &Path) -> Result<Self> {
        let child_directory = directory.join(declaration.ident.to_string());
        if let Some((_, items)) = &declaration.content {
            return Self::from_items(items, file, &child_directory);
        }
        let child_file = match find_path_attribute(&declaration.attrs) {
            Some(relative_path) => file.with_file_name(relative_path),
            None if child_directory.join("mod.rs").exists() => child_directory.join("mod.rs"),
            None => child_directory.with_extension("rs"),
        };
        Self::load(&child_file, &child_directory)
    }

    /// Appends the file and the name for each reference to a name in the crate root. `depth` is
    /// the number of `super` segments that lead from this module to the root.
    fn collect_root_references<'a>(&'a self, depth: usize, output: &mut Vec<(&'a Path, &'a str)>) {
        for path in self.paths.iter().map(|path| strip_self_prefix(path)) {
            let super_count = path.iter().take_while(|segment| *segment == "super").count();
            let root_name = match path {
                [first_segment, name, ..] if first_segment == "crate" => Some(name),
                _ => path.get(depth).filter(|_| super_count == depth),
            };
            output.extend(root_name.map(|name| (self.file.as_path(), name.as_str())));
        }
        for child in self.children.values() {
            child.collect_root_references(depth + 1, output);
        }
    }

    /// Returns true if `name`, in this module, is the submodule `child` or is imported from it.
    fn resolves_to_child(&self, name: &str, child: &str) -> bool {
        name == child
            || self.imports.iter().any(|import| {
                let path = match strip_self_prefix(&import.path) {
                    [first_segment, rest @ ..] if first_segment == "crate" => rest,
                    path => path,
                };
                path.first().is_some_and(|first_segment| first_segment == child)
                    && (import.name == name || self.glob_provides(path, name))
            })
    }

    /// Returns true if `path`, relative to this module, is a glob import that provides `name`.
    fn glob_provides(&self, path: &[String], name: &str) -> bool {
        let Some((first_segment, rest)) = strip_self_prefix(path).split_first() else {
            return false;
        };
        match self.children.get(first_segment) {
            Some(child) if rest == [GLOB] => {
                child.exported_names.contains(name)
                    || child.imports.iter().any(|import| child.glob_provides(&import.path, name))
            }
            Some(child) => child.glob_provides(rest, name),
            None => false,
        }
    }

    /// Records the paths in a macro's arguments, which syn does not parse.
    fn record_token_paths(&mut self, tokens: TokenStream) {
        let mut path = Vec::new();
        let mut colon_count = 0;
        for token in tokens {
            match token {
                TokenTree::Punct(punctuation) if punctuation.as_char() == ':' => {
                    colon_count += 1;
                    continue;
                }
                TokenTree::Ident(name) if colon_count == 2 => path.push(name.to_string()),
                TokenTree::Ident(name) => {
                    self.paths.push(std::mem::replace(&mut path, vec![name.to_string()]));
                }
                TokenTree::Group(group) => self.record_token_paths(group.stream()),
                TokenTree::Punct(_) | TokenTree::Literal(_) => {}
            }
            colon_count = 0;
        }
        self.paths.push(path);
    }
}

impl Visit<'_> for Module {
    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        syn::visit::visit_path(self, path);
    }

    fn visit_use_tree(&mut self, tree: &UseTree) {
        self.paths.extend(flatten_use_tree(tree, &[]).into_iter().map(|import| import.path));
    }

    fn visit_macro(&mut self, invocation: &syn::Macro) {
        self.visit_path(&invocation.path);
        self.record_token_paths(invocation.tokens.clone());
    }

    fn visit_impl_item_fn(&mut self, method: &syn::ImplItemFn) {
        if !has_cfg_test(&method.attrs) {
            syn::visit::visit_impl_item_fn(self, method);
        }
    }
}

fn flatten_use_tree(tree: &UseTree, prefix: &[String]) -> Vec<Import> {
    let append = |segment: &dyn ToString| [prefix, &[segment.to_string()]].concat();
    let (name, path) = match tree {
        UseTree::Path(parent) => return flatten_use_tree(&parent.tree, &append(&parent.ident)),
        UseTree::Group(group) => {
            return group.items.iter().flat_map(|tree| flatten_use_tree(tree, prefix)).collect();
        }
        UseTree::Name(leaf) if leaf.ident == "self" => {
            (prefix.last().cloned().unwrap_or_default(), prefix.to_vec())
        }
        UseTree::Name(leaf) => (leaf.ident.to_string(), append(&leaf.ident)),
        UseTree::Rename(leaf) => (leaf.rename.to_string(), append(&leaf.ident)),
        UseTree::Glob(_) => (GLOB.to_owned(), append(&GLOB)),
    };
    vec![Import { name, path }]
}

fn strip_self_prefix(path: &[String]) -> &[String] {
    match path {
        [first_segment, rest @ ..] if first_segment == "self" => rest,
        _ => path,
    }
}

fn list_exported_names(item: &Item) -> Vec<String> {
    let is_public = |visibility| !matches!(visibility, &syn::Visibility::Inherited);
    let (visibility, name) = match item {
        Item::Const(item) => (&item.vis, &item.ident),
        Item::Enum(item) => (&item.vis, &item.ident),
        Item::Fn(item) => (&item.vis, &item.sig.ident),
        Item::Mod(item) => (&item.vis, &item.ident),
        Item::Static(item) => (&item.vis, &item.ident),
        Item::Struct(item) => (&item.vis, &item.ident),
        Item::Trait(item) => (&item.vis, &item.ident),
        Item::Type(item) => (&item.vis, &item.ident),
        Item::Use(item) if is_public(&item.vis) => {
            let imports = flatten_use_tree(&item.tree, &[]);
            return imports.into_iter().map(|import| import.name).collect();
        }
        _ => return Vec::new(),
    };
    is_public(visibility).then(|| name.to_string()).into_iter().collect()
}

fn is_test_item(item: &Item) -> bool {
    match item {
        Item::Fn(item) => has_cfg_test(&item.attrs),
        Item::Impl(item) => has_cfg_test(&item.attrs),
        Item::Mod(item) => has_cfg_test(&item.attrs),
        Item::Use(item) => has_cfg_test(&item.attrs),
        _ => false,
    }
}

fn has_cfg_test(attributes: &[Attribute]) -> bool {
    attributes.iter().filter(|attribute| attribute.path().is_ident("cfg")).any(|attribute| {
        attribute.parse_args::<syn::Ident>().is_ok_and(|condition| condition == "test")
    })
}

fn find_path_attribute(attributes: &[Attribute]) -> Option<String> {
    let attribute = attributes.iter().find(|attribute| attribute.path().is_ident("path"))?;
    match &attribute.meta.require_name_value().ok()?.value {
        syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(path), .. }) => Some(path.value()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Writes `files` as a crate, and returns its cycles with relative file paths.
    fn find_cycles_in(files: &[(&str, &str)]) -> Vec<String> {
        let directory = tempfile::tempdir().unwrap();
        for (name, source) in files {
            let path = directory.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, source).unwrap();
        }
        let prefix = format!("{}/", directory.path().display());
        let cycles = find_cycles(&directory.path().join("lib.rs")).unwrap();
        cycles.iter().map(|cycle| cycle.replace(&prefix, "")).collect()
    }

    /// Returns true if `source`, as module `a`, forms a cycle with a module `b` that uses `a`.
    fn depends_on_b(root_imports: &str, source: &str) -> bool {
        let root = format!("mod a; mod b; mod c {{ pub struct Other; }} {root_imports}");
        let module_b = "use crate::a; pub struct B; struct Other;
            mod inner { pub struct Nested; } pub use inner::*;";
        !find_cycles_in(&[("lib.rs", &root), ("a.rs", source), ("b.rs", module_b)]).is_empty()
    }

    #[test]
    fn a_cycle_is_reported_once_with_the_location_of_each_edge() {
        let cycles = find_cycles_in(&[
            ("lib.rs", "mod a; mod b; mod c; mod outside; pub use c::C;"),
            ("a.rs", "use crate::b::B;"),
            ("b/mod.rs", "mod inner;"),
            ("b/inner.rs", "fn create() -> crate::C {}"),
            ("c.rs", "use super::a; pub struct C;"),
            ("outside.rs", "use crate::{a, b, c};"),
        ]);
        let expected = "a -> b -> c -> a\n  a.rs uses crate::b\n  b/inner.rs uses crate::C\n  \
                        c.rs uses crate::a";
        assert_eq!(cycles, [expected]);
    }

    #[test]
    fn every_form_of_reference_is_a_dependency() {
        for (root_imports, source) in [
            ("", "use crate::{c::Other, b::{self, B}};"),
            ("", "use crate::*;"),
            ("", "mod inner { use super::super::b::B; }"),
            ("", "fn run() { use crate::b::B; }"),
            ("", "struct List(Vec<crate::b::B>);"),
            ("", "fn render() { view! { <p>{Item { field: crate::b::B }}</p> } }"),
            ("use b::B;", "use crate::B;"),
            ("pub use self::b::B as Renamed;", "use super::Renamed;"),
            ("pub use crate::b::*;", "use crate::B;"),
            ("pub use b::*;", "use crate::Nested;"),
        ] {
            assert!(depends_on_b(root_imports, source), "{root_imports} {source}");
        }
    }

    #[test]
    fn test_code_and_unrelated_names_are_not_dependencies() {
        for (root_imports, source) in [
            ("", "#[cfg(test)] mod tests { use crate::b::B; }"),
            ("", "impl A { #[cfg(test)] fn create() -> crate::b::B {} }"),
            ("", "mod b {} mod inner { use super::b; }"),
            ("", "use external::b; use crate::a;"),
            ("", "/// See [`crate::b`].\nconst TEXT: &str = \"crate::b\";"),
            ("pub use b::*; pub use c::*;", "use crate::Other;"),
        ] {
            assert!(!depends_on_b(root_imports, source), "{root_imports} {source}");
        }
    }
}
