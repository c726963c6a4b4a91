//! Compiles each shader and pipeline when a frame first needs it.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::task::{Context, Poll, Waker};

use weft_data::draw::ShaderCode;

use super::textures::{COLOR_FORMAT, LIGHT_FORMAT};
use crate::gpu::layouts::{LightInstance, MeshCorner, QuadInstance};

const ITEMS_WGSL: &str = include_str!("../shaders/items.wgsl");
const NO_MATERIAL: &str = "fn weft_material(surface: Surface) -> vec4f { return surface.color; }";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    pub stage: ShaderStage,
    pub blend: BlendMode,
}

/// What is drawn, and by which shader.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ShaderStage {
    Quads(ItemShader),
    Meshes(ItemShader),
    Lights,
    Filter(FilterKind),
    /// Copies a frame into a window of this format.
    Present(wgpu::TextureFormat),
}

/// A variant of `items.wgsl`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ItemShader {
    /// Without the code for effects, which most items would only pay for.
    Plain,
    WithLook,
    /// By the address of the designer's code.
    Material(usize),
}

/// An entry point of `filters.wgsl`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum FilterKind {
    Copy,
    Resample,
    Blur,
    Brights,
    Finish,
    Tube,
    BlurRow,
    NearestInRow,
    SoftHalo,
    OutlineHalo,
}

impl FilterKind {
    fn entry_point(self) -> &'static str {
        match self {
            Self::Copy => "copy",
            Self::Resample => "resample",
            Self::Blur => "blur",
            Self::Brights => "brights",
            Self::Finish => "finish",
            Self::Tube => "tube",
            Self::BlurRow => "blur_row",
            Self::NearestInRow => "nearest_in_row",
            Self::SoftHalo => "soft_halo",
            Self::OutlineHalo => "outline_halo",
        }
    }
}

/// How a premultiplied colour meets the target's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum BlendMode {
    Replace,
    Over,
    /// Shows only where the target is clear.
    Under,
    /// Leaves the target clear where it is.
    Multiply,
    Screen,
}

impl BlendMode {
    fn state(self) -> wgpu::BlendState {
        use wgpu::BlendFactor::{Dst, One, OneMinusDstAlpha, OneMinusSrc, OneMinusSrcAlpha, Zero};
        let [color, alpha] = match self {
            Self::Replace => [(One, Zero); 2],
            Self::Over => [(One, OneMinusSrcAlpha); 2],
            Self::Under => [(OneMinusDstAlpha, One); 2],
            Self::Multiply => [(Dst, OneMinusSrcAlpha), (Zero, One)],
            Self::Screen => [(One, OneMinusSrc), (One, OneMinusSrcAlpha)],
        }
        .map(|(src_factor, dst_factor)| wgpu::BlendComponent {
            src_factor,
            dst_factor,
            operation: wgpu::BlendOperation::Add,
        });
        wgpu::BlendState { color, alpha }
    }
}

pub struct PipelineCache {
    device: wgpu::Device,
    layout: wgpu::PipelineLayout,
    filters: wgpu::ShaderModule,
    items: HashMap<ItemShader, wgpu::ShaderModule>,
    /// By address, which the weak pointer keeps from being reused, and with whether the device accepts the code.
    materials: HashMap<usize, (Weak<ShaderCode>, bool)>,
    pipelines: HashMap<PipelineKey, wgpu::RenderPipeline, foldhash::fast::FixedState>,
}

impl PipelineCache {
    pub fn new(device: &wgpu::Device, layout: wgpu::PipelineLayout) -> Self {
        Self {
            device: device.clone(),
            layout,
            filters: device.create_shader_module(wgpu::include_wgsl!("../shaders/filters.wgsl")),
            items: HashMap::new(),
            materials: HashMap::new(),
            pipelines: HashMap::default(),
        }
    }

    /// Forgets the materials that a reload has replaced.
    pub fn begin_round(&mut self) {
        let gone = Vec::from_iter(self.materials.extract_if(|_, (code, _)| code.strong_count() == 0));
        for (address, _) in gone {
            let shader = ItemShader::Material(address);
            self.items.remove(&shader);
            self.pipelines
                .retain(|key, _| ![ShaderStage::Quads(shader), ShaderStage::Meshes(shader)].contains(&key.stage));
        }
    }

    /// The shader for a designer's code. Checked code can still be more than a driver takes, and is then left out.
    pub fn material(&mut self, code: &Arc<ShaderCode>) -> ItemShader {
        let address = Arc::as_ptr(code).addr();
        let shader = ItemShader::Material(address);
        if !self.materials.contains_key(&address) {
            let scopes = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal]
                .map(|filter| self.device.push_error_scope(filter));
            self.items.insert(shader, item_module(&self.device, true, &code.0));
            self.pipeline(PipelineKey { stage: ShaderStage::Quads(shader), blend: BlendMode::Over });
            let errors = Vec::from_iter(scopes.into_iter().rev().filter_map(known_error));
            if let Some(error) = errors.last() {
                tracing::error!("This device cannot run a material's shader, so it is left out: {error}");
            }
            self.materials.insert(address, (Arc::downgrade(code), errors.is_empty()));
        }
        if self.materials[&address].1 { shader } else { ItemShader::WithLook }
    }

    pub fn pipeline(&mut self, key: PipelineKey) -> &wgpu::RenderPipeline {
        if !self.pipelines.contains_key(&key) {
            let pipeline = self.build(key);
            self.pipelines.insert(key, pipeline);
        }
        &self.pipelines[&key]
    }

    fn build(&mut self, key: PipelineKey) -> wgpu::RenderPipeline {
        use wgpu::VertexStepMode::{Instance, Vertex};
        let buffer = |stride: usize, step_mode, attributes| {
            vec![Some(wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode, attributes })]
        };
        let (module, entry_points, buffers, format) = match key.stage {
            ShaderStage::Quads(shader) => {
                let buffers = buffer(size_of::<QuadInstance>(), Instance, &QuadInstance::ATTRIBUTES[..]);
                (self.item_module(shader), ["weft_quad_vertex", "weft_item_fragment"], buffers, COLOR_FORMAT)
            }
            ShaderStage::Meshes(shader) => {
                let buffers = buffer(size_of::<MeshCorner>(), Vertex, &MeshCorner::ATTRIBUTES[..]);
                (self.item_module(shader), ["weft_mesh_vertex", "weft_item_fragment"], buffers, COLOR_FORMAT)
            }
            ShaderStage::Lights => {
                let module = self.device.create_shader_module(wgpu::include_wgsl!("../shaders/lights.wgsl"));
                let buffers = buffer(size_of::<LightInstance>(), Instance, &LightInstance::ATTRIBUTES[..]);
                (module, ["vertex", "fragment"], buffers, LIGHT_FORMAT)
            }
            ShaderStage::Filter(kind) => {
                (self.filters.clone(), ["vertex", kind.entry_point()], Vec::new(), COLOR_FORMAT)
            }
            ShaderStage::Present(format) => (self.filters.clone(), ["vertex", "copy"], Vec::new(), format),
        };
        let topology = match key.stage {
            ShaderStage::Meshes(_) => wgpu::PrimitiveTopology::TriangleList,
            _ => wgpu::PrimitiveTopology::TriangleStrip,
        };
        let target =
            wgpu::ColorTargetState { format, blend: Some(key.blend.state()), write_mask: wgpu::ColorWrites::ALL };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("weft"),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some(entry_points[0]),
                compilation_options: wgpu::PipelineCompilationOptions::default(),
                buffers: &buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some(entry_points[1]),
                compilation_options: wgpu::PipelineCompilationOptions::default(),
                targets: &[Some(target)],
            }),
            primitive: wgpu::PrimitiveState { topology, ..Default::default() },
            depth_stencil: None,
            multisample: wgpu::MultisampleState::default(),
            multiview_mask: None,
            cache: None,
        })
    }

    fn item_module(&mut self, shader: ItemShader) -> wgpu::ShaderModule {
        let built_in = || item_module(&self.device, shader != ItemShader::Plain, NO_MATERIAL);
        self.items.entry(shader).or_insert_with(built_in).clone()
    }
}

fn item_module(device: &wgpu::Device, has_look: bool, material: &str) -> wgpu::ShaderModule {
    // A browser's WebGPU would refuse `fwidth` in a branch, which naga and WebGL2 accept.
    let code = format!(
        "diagnostic(off, derivative_uniformity);\n{material}\nconst WEFT_HAS_LOOK: bool = {has_look};\n{ITEMS_WGSL}"
    );
    device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some("weft items"),
        source: wgpu::ShaderSource::Wgsl(code.into()),
    })
}

/// Ends an error scope. Only a browser's WebGPU answers later, and a frame cannot wait for that.
fn known_error(scope: wgpu::ErrorScopeGuard) -> Option<wgpu::Error> {
    match std::pin::pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(error) => error,
        Poll::Pending => None,
    }
}
