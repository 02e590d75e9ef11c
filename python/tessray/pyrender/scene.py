"""A tree of nodes, with its background and ambient light."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product
from typing import Any

import numpy as np

from ._attributes import Array, Bounded, color, text
from .camera import Camera
from .light import DirectionalLight, Light, PointLight, SpotLight
from .mesh import Mesh
from .node import Node, shaped


def _held(node: Node) -> list[Mesh | Camera | Light]:
    return [thing for thing in (node.mesh, node.camera, node.light) if thing is not None]


class Scene(Bounded):
    name = text()
    bg_color = color(4, 1.0)
    ambient_light = color(3, 0.0)

    def __init__(
        self,
        nodes: Iterable[Node] | None = None,
        bg_color: Any = None,
        ambient_light: Any = None,
        name: str | None = None,
    ) -> None:
        self.name = name
        self.bg_color = bg_color
        self.ambient_light = ambient_light
        self.clear()
        given = list(() if nodes is None else nodes)
        children = [child for node in given for child in node.children]
        if len(inner := set(children)) < len(children):
            raise ValueError("a node cannot have two parents")
        for node in given:
            if node not in inner:
                self.add_node(node)

    def clear(self) -> None:
        """Takes all nodes out."""
        # In the order of their adding, so that a parent comes before its children.
        self._parents: dict[Node, Node | None] = {}
        self._main_camera_node: Node | None = None
        self.nodes: set[Node] = set()
        self.mesh_nodes: set[Node] = set()
        self.camera_nodes: set[Node] = set()
        self.point_light_nodes: set[Node] = set()
        self.spot_light_nodes: set[Node] = set()
        self.directional_light_nodes: set[Node] = set()

    def _lists(self) -> list[tuple[set[Node], type]]:
        return [
            (self.mesh_nodes, Mesh),
            (self.camera_nodes, Camera),
            (self.point_light_nodes, PointLight),
            (self.spot_light_nodes, SpotLight),
            (self.directional_light_nodes, DirectionalLight),
        ]

    @property
    def light_nodes(self) -> set[Node]:
        return self.point_light_nodes | self.spot_light_nodes | self.directional_light_nodes

    @property
    def meshes(self) -> set[Mesh]:
        return {node.mesh for node in self.mesh_nodes if node.mesh}

    @property
    def cameras(self) -> set[Camera]:
        return {node.camera for node in self.camera_nodes if node.camera}

    @property
    def lights(self) -> set[Light]:
        return self.point_lights | self.spot_lights | self.directional_lights

    @property
    def point_lights(self) -> set[Light]:
        return {node.light for node in self.point_light_nodes if node.light}

    @property
    def spot_lights(self) -> set[Light]:
        return {node.light for node in self.spot_light_nodes if node.light}

    @property
    def directional_lights(self) -> set[Light]:
        return {node.light for node in self.directional_light_nodes if node.light}

    @property
    def main_camera_node(self) -> Node | None:
        """That which is drawn through. At first it is the first with a camera."""
        return self._main_camera_node

    @main_camera_node.setter
    def main_camera_node(self, node: Node) -> None:
        self._main_camera_node = self._own(node)

    @property
    def bounds(self) -> Array:
        corners = [
            np.array(list(product(*node.mesh.bounds.T, [1]))) @ self.get_pose(node)[:3].T
            for node in self.mesh_nodes
            if node.mesh
        ]
        return np.array([np.min(corners, axis=(0, 1)), np.max(corners, axis=(0, 1))]) if corners else np.zeros((2, 3))

    def _own(self, node: Node) -> Node:
        if node not in self._parents:
            raise ValueError("the node is not in the scene")
        return node

    def add(
        self,
        obj: Mesh | Light | Camera,
        name: str | None = None,
        pose: Any = None,
        parent_node: Node | None = None,
        parent_name: str | None = None,
    ) -> Node:
        """Gives it a node of its own."""
        if isinstance(obj, Mesh):
            node = Node(name, matrix=pose, mesh=obj)
        elif isinstance(obj, Light):
            node = Node(name, matrix=pose, light=obj)
        elif isinstance(obj, Camera):
            node = Node(name, matrix=pose, camera=obj)
        else:
            raise TypeError(f"obj must be a Mesh, a Light or a Camera, not {type(obj).__name__}")
        if parent_node is None and parent_name is not None:
            if len(named := self.get_nodes(name=parent_name)) != 1:
                raise ValueError(f"parent_name must name one node, and {parent_name!r} names {len(named)}")
            (parent_node,) = named
        self.add_node(node, parent_node)
        return node

    def add_node(self, node: Node, parent_node: Node | None = None) -> None:
        """With all its descendants."""
        if parent_node is not None:
            self._own(parent_node)
        family: dict[Node, Node | None] = {}
        waiting = [(node, parent_node)]
        for member, parent in waiting:
            if member in family or member in self._parents:
                raise ValueError("a node is in the scene already")
            family[member] = parent
            waiting += [(child, member) for child in member.children]

        if parent_node is not None and node not in parent_node.children:
            parent_node.children.append(node)
        self._parents |= family
        self.nodes.update(family)
        for member in family:
            for (nodes, kind), thing in product(self._lists(), _held(member)):
                if isinstance(thing, kind):
                    nodes.add(member)
            if self._main_camera_node is None and member.camera is not None:
                self._main_camera_node = member

    def remove_node(self, node: Node) -> None:
        """With all its descendants."""
        parent = self._parents[self._own(node)]
        if parent is not None and node in parent.children:
            parent.children.remove(node)
        family = [node]
        for member in family:
            family += [child for child in member.children if self._parents.get(child) is member]
            del self._parents[member]
        for nodes in (self.nodes, *(nodes for nodes, _ in self._lists())):
            nodes.difference_update(family)
        if self._main_camera_node not in self._parents:
            self._main_camera_node = next((it for it in self._parents if it in self.camera_nodes), None)

    def has_node(self, node: Node) -> bool:
        return node in self._parents

    def get_nodes(
        self,
        node: Node | None = None,
        name: str | None = None,
        obj: Mesh | Light | Camera | None = None,
        obj_name: str | None = None,
    ) -> set[Node]:
        """Those that are `node`, or else that match all that is given."""
        if node is not None:
            return {node} & self.nodes
        return {
            it
            for it in self._parents
            if name in (None, it.name)
            and obj in (None, *_held(it))
            and obj_name in (None, *(thing.name for thing in _held(it)))
        }

    def get_pose(self, node: Node) -> Array:
        """From its space to the world."""
        pose = self._own(node).matrix
        while (parent := self._parents.get(node)) is not None:
            node, pose = parent, parent._pose() @ pose
        return pose

    def set_pose(self, node: Node, pose: Any) -> None:
        """From its space to its parent's."""
        self._own(node)._place(shaped("pose", pose, (4, 4)))

    def _poses(self) -> dict[Node, Array]:
        """`get_pose` of every node, with no copies."""
        poses: dict[Node, Array] = {}
        for node, parent in list(self._parents.items()):
            poses[node] = poses[parent] @ node._pose() if parent in poses else node._pose()
        return poses

    @staticmethod
    def from_trimesh_scene(trimesh_scene: Any, bg_color: Any = None, ambient_light: Any = None) -> Scene:
        meshes = {name: Mesh.from_trimesh(geometry) for name, geometry in trimesh_scene.geometry.items()}
        scene = Scene(bg_color=bg_color, ambient_light=ambient_light)
        for pose, name in (trimesh_scene.graph[node] for node in trimesh_scene.graph.nodes_geometry):
            scene.add(meshes[name], pose=pose)
        return scene
