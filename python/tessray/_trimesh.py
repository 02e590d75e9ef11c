"""What a `trimesh.Trimesh` shows, read without importing trimesh."""

import sys
from typing import Any

import numpy as np

from ._materials import Material, MetallicRoughness, Phong

# trimesh's diffuse colour, where none was given.
_UNSET = (102, 102, 102, 255)


def is_trimesh(value: object) -> bool:
    """If there is one, trimesh has been imported."""
    return isinstance(value, getattr(sys.modules.get("trimesh"), "Trimesh", ()))


def attributes_and_material(mesh: Any) -> tuple[dict[str, Any], Material | None]:
    """The first are keywords of `Mesh`."""
    visual = mesh.visual
    if visual.kind == "vertex":
        return {"colors": visual.vertex_colors}, None
    if visual.kind == "face":
        return {"face_colors": visual.face_colors}, None
    if visual.kind != "texture":
        return {}, None
    has_uv = visual.uv is not None and len(visual.uv) == len(mesh.vertices)
    return {"uv": np.asarray(visual.uv)[:, :2]} if has_uv else {}, _material(visual.material, has_uv)


def _material(material: Any, has_uv: bool) -> Material | None:
    def picture(image: Any, mode: str = "RGB") -> Any:
        if image is None or not has_uv:
            return None
        return image.convert(mode) if hasattr(image, "convert") else image

    if hasattr(material, "baseColorFactor"):
        color = np.ones(4) if material.baseColorFactor is None else material.baseColorFactor
        has_alpha = material.alphaMode in ("BLEND", "MASK")
        return MetallicRoughness(
            color if has_alpha else color[:3],
            metallic=1.0 if material.metallicFactor is None else material.metallicFactor,
            roughness=1.0 if material.roughnessFactor is None else material.roughnessFactor,
            emissive=0.0 if material.emissiveFactor is None else np.clip(material.emissiveFactor, 0, 1),
            texture=picture(material.baseColorTexture, "RGBA" if has_alpha else "RGB"),
            metallic_roughness_texture=picture(material.metallicRoughnessTexture),
            normal_texture=picture(material.normalTexture),
            occlusion_texture=picture(material.occlusionTexture),
            emissive_texture=picture(material.emissiveTexture),
        )
    if hasattr(material, "diffuse"):
        texture = picture(material.image, "RGBA")
        return Phong(
            1.0 if texture is not None and tuple(material.diffuse) == _UNSET else material.diffuse, texture=texture
        )
    return None
