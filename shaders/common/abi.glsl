// Written by tools/shaders from src/abi, which describes each name. Edit that instead.
#ifndef ABI_GLSL
#define ABI_GLSL
#extension GL_EXT_buffer_reference : require
#define STATE_FLIP_X uint(1)
#define STATE_FLIP_Y uint(2)
#define STATE_PIVOT uint(4)
#define STATE_CROP uint(8)
#define STATE_CORNERS uint(16)
#define STATE_SELECTED uint(32)
#define STATE_BLEND uint(448)
#define BLEND_ALPHA uint(0)
#define BLEND_ADDITIVE uint(64)
#define BLEND_OPAQUE uint(128)
#define BLEND_MULTIPLY uint(192)
#define BLEND_SCREEN uint(256)
#define STATE_FACING uint(1536)
#define FACING_CAMERA uint(512)
#define FACING_UPRIGHT uint(1024)
#define FACING_GROUND uint(1536)
#define STATE_SLICED uint(2048)
#define STATE_TILED uint(4096)
#define STATE_IN_PIXELS uint(8192)
#define STATE_INK uint(134217728)
#define STATE_TRIMMED uint(16384)
#define STATE_TIGHT uint(32768)
#define STATES_IN_QUAD uint(65535)
#define STATE_ALIVE uint(65536)
#define STATE_HIDDEN uint(131072)
#define STATE_ONCE uint(262144)
#define STATE_MATERIAL uint(524288)
#define STATE_MESH uint(1048576)
#define STATE_UNLIT uint(33554432)
#define STATE_SPARE uint(2147483648)
#define IMAGE_INDEX uint(1048575)
#define MESH_INDEX uint(1048575)
#define MESH_COLORS uint(1)
#define MESH_UPRIGHT uint(2)
#define QUAD_MATERIAL_SHIFT uint(20)
#define QUAD_MATERIAL uint(268435456)
#define QUAD_PROJECTIVE uint(536870912)
#define QUAD_CLIPPED uint(1073741824)
#define QUAD_NO_FIELD uint(2147483648)
#define TEXTURE_INDEX uint(32767)
#define TEXTURE_SCREEN_TARGET uint(32768)
#define TEXTURE_NEAREST uint(65536)
#define TEXTURE_CLEAR_BORDER uint(131072)
#define TEXTURE_DISC uint(262144)
#define TEXTURE_LINE uint(524288)
#define TEXTURE_LINEAR uint(1048576)
#define TEXTURE_STRAIGHT uint(2097152)
#define TEXTURE_SRGB uint(3145728)
#define TEXTURE_SHARED uint(4194304)
#define TEXTURE_TARGET uint(8388608)
#define TEXTURE_TOP_LEVEL uint(251658240)
#define TEXTURE_SPLIT uint(268435456)
#define TEXTURE_SHAPE uint(536870912)
#define TEXTURE_DISTANCES uint(1073741824)
#define SPLIT_SIDE uint(1024)
#define MASTER_CELL float(4.0)
#define MASTER_STEPS float(512.0)
#define MASTER_LEVELS uint(7)
#define PLACEMENT_SHIFT uint(4)
#define WRAP_REPEAT uint(1)
#define WRAP_MIRROR uint(2)
#define MAP_MATCHING uint(16)
#define NORMAL_MAP uint(0)
#define EMISSION_MAP uint(1)
#define MAPS_LIE_APART uint(4294967295)
#define MATERIAL_KEEPS_ALPHA uint(1)
#define MATERIAL_KEEPS_UNSELECTED_ALPHA uint(2)
#define STACK_PLACES uint(4)
#define GROUP_DATA_SHIFT uint(16)
#define BRANCH_CUTOFF uint(0)
#define BRANCH_DISSOLVE uint(1)
#define BRANCH_FLASH uint(2)
#define BRANCH_LIT uint(3)
#define BRANCH_OUTLINE uint(4)
#define BRANCH_PALETTE uint(5)
#define BRANCH_STACK uint(31)
#define FIRST_USERS_BRANCH uint(32)
#define MATERIAL_MAPS uint(4)
#define GROUP_SORTED uint(1)
#define GROUP_KEY_X uint(2)
#define GROUP_KEY_Y uint(4)
#define GROUP_KEY_VIEW uint(8)
#define GROUP_KEY_DISTANCE uint(16)
#define GROUP_ANCHORED uint(32)
#define GROUP_SCREEN uint(64)
#define GROUP_CLIP uint(128)
#define GROUP_BLOCKS uint(256)
#define GROUP_MOVING uint(512)
#define GROUP_ANIMATED uint(1024)
#define GROUP_IN_PIXELS uint(8192)
#define GROUP_LAYER uint(32768)
#define GROUP_LIT uint(1048576)
#define LAYER_IS_MASK uint(1)
#define LAYER_INVERTED uint(2)
#define MOST_RUNS uint(4)
#define RUN_TILE_VERTICES uint(12)
#define MASK_GRID_BANDS uint(8)
#define BLOCK_SLOTS uint(32)
#define CANDIDATE_ANIMATE uint(2147483648)
#define STREAMS_MIXING_TINTS uint(403701760)
#define STREAMS_TWEENING_DATA uint(31457280)
#define TWEEN_YOYO uint(1)
#define TWEEN_FROM_OWN uint(2)
#define EASE_OVERSHOOT float(0.5)
#define CURVE_STEPS uint(1024)
#define LINK_BONE uint(65535)
#define LINK_POSITION_ONLY uint(65536)
#define LINK_SORTED uint(131072)
#define SPAWN_RECT uint(1)
#define EMITTER_FEW uint(2)
#define OWNS_POSITION uint(1)
#define OWNS_SCALE uint(2)
#define OWNS_ROTATION uint(4)
#define OWNS_HEIGHT uint(8)
#define OWNS_TINT uint(16)
#define PICK_ALL uint(1)
#define PICK_LAST uint(2)
#define PICK_THROUGH_HUD uint(4)
#define PICK_THROUGH_WORLD uint(8)
#define PICK_BY_QUADS uint(16)
#define PICK_AFTER_BLOCKS uint(32)
#define PICK_TRIANGLES uint(64)
#define PASS_CULL uint(1)
#define PASS_SNAP uint(2)
#define PASS_OUTLINES uint(4)
#define PASS_PERSPECTIVE uint(8)
#define PASS_MESHES uint(16)
#define FEATURE_MANY_TEXTURES uint(1)
#define FEATURE_PARTS uint(2)
#define FEATURE_NEAREST uint(4)
#define FEATURE_MESHES uint(8)
#define FEATURE_MESH_CLIPS uint(536870912)
#define FEATURE_MODULATES uint(16)
#define FEATURE_LINEAR_TARGET uint(32)
#define FEATURE_VIEWS uint(64)
#define FEATURE_PROJECTIVE uint(128)
#define FEATURE_CLIPS uint(256)
#define FEATURE_FILLS uint(512)
#define FEATURE_CORNERS uint(1024)
#define FEATURE_MATERIALS uint(2048)
#define FEATURE_STACKS uint(67108864)
#define FEATURE_SHAPES uint(4096)
#define FEATURE_MIPS uint(8192)
#define FEATURE_ODD_TEXTURES uint(16384)
#define FEATURE_ADDS_LIGHT uint(32768)
#define FEATURE_HALF_TARGET uint(65536)
#define FEATURE_SETTLES uint(33554432)
#define FEATURE_PACKED uint(131072)
#define FEATURE_OVERDRAW uint(262144)
#define FEATURE_HIGHLIGHT uint(524288)
#define FEATURE_DISTANCES uint(1048576)
#define FEATURE_MIXED_TINTS uint(2097152)
#define FEATURE_MASTERS uint(134217728)
#define FEATURE_IN_PIXELS uint(268435456)
#define FEATURE_FAINT uint(4194304)
#define SHADER_FEATURE_SRGB_TEXTURES uint(4194304)
#define FEATURE_LAYERS uint(8388608)
#define FEATURE_RUN uint(16777216)
#define FEATURE_LIT uint(1073741824)
#define FEATURE_IMAGE_MAPS uint(2147483648)
#define FEATURES_FAINT uint(4242448)
#define FEATURES_OVERFLOWING uint(34816)
#define FEATURES_OUT_OF_RANGE uint(4212736)
#define FEATURES_READING_BUFFERS uint(1754401024)
#define FEATURES_DETAILED uint(671121280)
#define FEATURES_BLENDING_LATE uint(675839920)
#define FEATURES_RICH uint(671252424)
#define HEAT_RED uint(32)
#define HEAT_GREEN uint(4)
#define HEAT_BLUE uint(1)
#define TICKS_PER_SECOND uint(36000)
#define WORKGROUP uint(256)
#define DISPATCH_ROW uint(16384)
#define COMMAND_QUADS uint(16383)
#define SORT_TILE uint(2048)
#define SCAN_DIGITS uint(16)
#define TILE_SIDE uint(32)
#define PATCH_THREADS uint(8)
#define REGION_COLUMNS uint(60)
#define REGION_ROWS uint(34)
#define PRESENCE_WORDS uint(2)
#define PRESENCE_QUADS uint(512)
#define TILE_LOAD uint(16)
#define TILE_BGRA uint(32)
#define TILE_FRESH uint(64)
#define TILE_FLOAT32 uint(32768)
#define FIELD_SIDE uint(32)
#define FIELD_STEPS float(4.0)
#define FIELD_FAR uint(127)
#define CELL_LEVELS uint(6)
#define SLOT_TRIANGLE uint(2147483648)
#define PART_WEIGHTED uint(2147483648)
#define SPAN uint(8)
#define PIECES_PER_PART uint(2)
#define POINTS_PER_PIECE uint(4)
#define MOST_SPRITE_PIECES uint(131072)
#define PLACEMENT_POINTS uint(5)
#define BONE_POINTS uint(3)
#define POLYGON_STRIDE uint(4)
#define MOST_POLYGON_CORNERS uint(256)
#define MOST_LAP_TRIANGLES uint(8192)
#define EXPAND_CHOSEN uint(1)
#define EXPAND_FOR_PICK uint(2)
#define EXPAND_FROM_FRONT uint(4)
#define EXPAND_IF_ASKED uint(8)
#define STRETCH_ALL uint(0)
#define STRETCH_RUN uint(1)
#define STRETCH_GAP uint(2)
#define STATE_LIGHT uint(268435456)
#define STATE_LIGHT_SHADOWS uint(16777216)
#define STATE_LIGHT_IMAGE uint(536870912)
#define STATE_LIGHT_SPOT uint(1073741824)
#define STATES_OF_LIGHT uint(1895825408)
#define PASS_LIGHTS uint(256)
#define SUM_IMAGES uint(268435456)
#define SUM_SHADOWS uint(1073741824)
#define SUM_DIRECTIONS uint(2147483648)
#define PAGE_LIGHTS uint(1024)
#define LIGHT_CELL_WIDTH uint(8)
#define LIGHT_CELL_HEIGHT uint(16)
#define LIGHT_PATCHES uint(16)
#define COSTLY_LIGHT uint(64)
#define STATE_PASSES_LIGHT uint(2097152)
#define PASS_BLOCKERS uint(512)
#define BLOCKER_PIXELS float(16.0)
#define MASK_LEVELS uint(5)
#define MASK_RANGE float(4000000.0)
#define SOLID_ALPHA float(0.95)
#define BUNDLE_RAYS uint(8)
#define MOST_FAN_RAYS uint(16384)
#define SPARE_FAN_RAYS uint(24)
#define RAY_CROSSINGS uint(4)
#define RAY_MISSES uint(6)
#define SHOW_LIGHT_MAP uint(0)
#define SHOW_BLOCKERS uint(1)
#define STATE_SOCKET uint(2097152)
#define STATE_PROXY uint(4194304)
#define STATE_Y_UP uint(8388608)
#define STATE_ON_FIGURE uint(4194304)
#define TRACK_PARENT uint(65535)
#define TRACK_MOVES uint(65536)
#define TRACK_TURNS uint(131072)
#define TRACK_SHAPED uint(262144)
#define TRACK_RESHAPES uint(524288)
#define TRACK_UNUSED uint(1048576)
#define SHOWN_TINTED uint(1)
#define SHOWN_POLYGON uint(2)
#define SHOWN_CLIPPED uint(4)
#define SHOWN_MORPHED uint(8)
#define SHOWN_SLOT_SHIFT uint(16)
#define NO_BONE uint(65535)
#define WEIGHT_LAST uint(2147483648)
#define OVERRIDE_POSITION uint(1)
#define OVERRIDE_ROTATION uint(2)
#define OVERRIDE_SCALE uint(4)
#define OVERRIDE_SHEAR uint(8)
#define OVERRIDE_ADDS uint(16)
#define OVERRIDE_SHIFT uint(8)
#define FIRST_MORPH uint(65536)
#define STATE_NO_SUN_SHADOW uint(67108864)
#define GROUP_SUN_STANDING uint(4194304)
#define GROUP_SUN_ALL uint(8388608)
#define FEATURE_SUN uint(268435456)
#define PASS_SUN uint(1024)
#define SUN_MASK_BORDER uint(1)
#define HAS_DEPTHS 1u
#define HAS_PIVOTS 2u
#define HAS_CROPS 4u
#define HAS_EXTENTS 8u
#define HAS_CORNERS 16u
#define HAS_INKS 32u
#define HAS_TINT_GAINS 64u
#define HAS_MATERIALS 128u
#define HAS_MESHES 256u
#define HAS_LIGHTS 512u
#define HAS_FIGURE_PLAYS 1024u
#define HAS_FIGURE_FADES 2048u
#define HAS_FIGURE_OVERRIDES 4096u
#define HAS_DATA 8192u
#define HAS_DATA_1 16384u
#define HAS_DATA_2 32768u
#define HAS_DATA_3 65536u
#define HAS_MOVES 131072u
#define HAS_GROWS 262144u
#define HAS_TURNS 524288u
#define HAS_FADES 1048576u
#define HAS_DATA_TWEENS 2097152u
#define HAS_DATA_TWEENS_1 4194304u
#define HAS_DATA_TWEENS_2 8388608u
#define HAS_DATA_TWEENS_3 16777216u
#define HAS_FLIGHTS 33554432u
#define HAS_PLAYS 67108864u
#define HAS_PARTICLES 134217728u
#define HAS_LINKS 268435456u
layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer Ref_uint { uint at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Mut_uint { uint at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer Ref_float { float at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Mut_float { float at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer Ref_uvec2 { uvec2 at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Mut_uvec2 { uvec2 at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer Ref_vec2 { vec2 at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Mut_vec2 { vec2 at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_uvec4 { uvec4 at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_uvec4 { uvec4 at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_vec4 { vec4 at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_vec4 { vec4 at[]; };
struct ImageRecord {
    vec4 rect;
    vec2 pivot;
    vec2 texture_size;
    uint id;
    uint texture;
    uint field;
    uint field_block;
    uvec2 slices;
    uint ordinal;
    float unit;
    uvec2 trim;
    float distance_range;
    uint master;
    uvec2 maps;
    uint map_textures;
    uint pad;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_ImageRecord { ImageRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_ImageRecord { ImageRecord at[]; };
struct MaterialRecord {
    uvec4 map_starts;
    uvec4 map_counts;
    uvec4 samplers;
    uint id;
    uint branch;
    uint flags;
    uint matched_ordinals;
    vec2 margins;
    uvec2 places;
    uint first_param;
    uint param_count;
    uint members;
    uint flashes;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_MaterialRecord { MaterialRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_MaterialRecord { MaterialRecord at[]; };
struct Extent {
    vec2 size;
    vec2 offset;
    vec2 velocity;
    uint wrap;
    uint pad;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_Extent { Extent at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_Extent { Extent at[]; };
struct GroupRange {
    uint first;
    uint group;
    uint sorted_before;
    uint pad;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_GroupRange { GroupRange at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_GroupRange { GroupRange at[]; };
struct Block {
    uint left;
    uint top;
    uint right;
    uint bottom;
    uint reach;
    uint height;
    uint bounded;
    uint unbounded;
    uint lights;
    uint animated;
    uint animated_in;
};
layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer Ref_Block { Block at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Mut_Block { Block at[]; };
struct Quad {
    vec4 x;
    vec4 y;
    vec4 w;
    uint image;
    uint tint;
    uint state_group;
    uint slot;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_Quad { Quad at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_Quad { Quad at[]; };
struct DispatchCommand {
    uint x;
    uint y;
    uint z;
};
layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer Ref_DispatchCommand { DispatchCommand at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Mut_DispatchCommand { DispatchCommand at[]; };
struct Length {
    DispatchCommand each;
    DispatchCommand tiles;
    uint len;
    uint first;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_Length { Length at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_Length { Length at[]; };
struct WideSum {
    uint low;
    uint high;
};
layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer Ref_WideSum { WideSum at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Mut_WideSum { WideSum at[]; };
struct Counts {
    WideSum visible_cost;
    WideSum drawn_cost;
    uint invalid;
    uint visible;
    uint drawn;
    uint commands;
    uint triangles;
    uint last_lap;
    uint draw_count;
    uint lights;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_Counts { Counts at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_Counts { Counts at[]; };
struct DrawCommand {
    uint index_count;
    uint instance_count;
    uint first_index;
    uint vertex_offset;
    uint first_instance;
};
layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer Ref_DrawCommand { DrawCommand at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Mut_DrawCommand { DrawCommand at[]; };
struct Timing {
    uvec2 start;
    uint period;
    uint legs;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_Timing { Timing at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_Timing { Timing at[]; };
struct TweenRecord {
    Timing timing;
    uvec2 other;
    uint ease;
    uint flags;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_TweenRecord { TweenRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_TweenRecord { TweenRecord at[]; };
struct DataTweenRecord {
    TweenRecord tween;
    vec2 other_zw;
};
layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer Ref_DataTweenRecord { DataTweenRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Mut_DataTweenRecord { DataTweenRecord at[]; };
struct LiveDataRecord {
    vec4 first;
    vec4 second;
    vec4 third;
    vec4 fourth;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_LiveDataRecord { LiveDataRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_LiveDataRecord { LiveDataRecord at[]; };
struct FlightRecord {
    uvec2 start;
    vec2 velocity;
    vec2 gravity;
};
layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer Ref_FlightRecord { FlightRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Mut_FlightRecord { FlightRecord at[]; };
struct PlayRecord {
    Timing timing;
    uint clip;
    uint generation;
};
layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer Ref_PlayRecord { PlayRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Mut_PlayRecord { PlayRecord at[]; };
struct ClipRecord {
    uint first;
    uint count;
    uint period;
    uint legs;
    uint generation;
};
layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer Ref_ClipRecord { ClipRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Mut_ClipRecord { ClipRecord at[]; };
struct BoneRecord {
    uint parent;
    uint first_key;
    uint key_count;
};
layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer Ref_BoneRecord { BoneRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Mut_BoneRecord { BoneRecord at[]; };
struct KeyRecord {
    vec2 position;
    vec2 scale;
    float rotation;
    uint tick;
    uint ease;
    uint pad;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_KeyRecord { KeyRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_KeyRecord { KeyRecord at[]; };
struct EmitterRecord {
    vec4 sizes;
    uvec4 colors;
    Timing timing;
    vec2 extent;
    vec2 gravity;
    vec2 life;
    vec2 speed;
    vec2 direction;
    vec2 rotation;
    vec2 spin;
    vec2 scale;
    uint kept;
    uint burst;
    uint releases;
    uint seed;
    uint flags;
    uint size_count;
    uint color_count;
    uint clip;
    uint generation;
    uint pad;
    uvec2 more_pad;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_EmitterRecord { EmitterRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_EmitterRecord { EmitterRecord at[]; };
struct WorldRecord {
    vec4 linear;
    vec2 position;
    uvec2 tint;
    float height;
    uint sorts_as;
    uint state;
    uint pad;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_WorldRecord { WorldRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_WorldRecord { WorldRecord at[]; };
struct AgentRecord {
    vec4 first;
    vec4 second;
    vec4 pose;
    vec2 position;
    uint tint;
    uint pad;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_AgentRecord { AgentRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_AgentRecord { AgentRecord at[]; };
struct LayerRecord {
    uint first;
    uint end;
    float opacity;
    uint mask;
    uint flags;
    uint masks_before;
};
layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer Ref_LayerRecord { LayerRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Mut_LayerRecord { LayerRecord at[]; };
struct LayerExtent {
    uint first;
    uint end;
    uint first_piece;
    uint end_piece;
    uint left;
    uint top;
    uint right;
    uint bottom;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_LayerExtent { LayerExtent at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_LayerExtent { LayerExtent at[]; };
struct RunTile {
    uint index;
    uint painted;
    uint lifted;
};
layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer Ref_RunTile { RunTile at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Mut_RunTile { RunTile at[]; };
struct RunCommands {
    uint vertex_count;
    uint instance_count;
    uint first_vertex;
    uint first_instance;
    DispatchCommand composite;
};
layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer Ref_RunCommands { RunCommands at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Mut_RunCommands { RunCommands at[]; };
struct LightRecord {
    float radius;
    float strength;
    float height;
    float size;
    float angle;
    float softness;
};
layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer Ref_LightRecord { LightRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Mut_LightRecord { LightRecord at[]; };
struct PlacedLight {
    vec4 color;
    vec4 to_own;
    vec4 bounds;
    vec4 shown;
    vec2 center;
    vec2 shape;
    float reach;
    float height;
    float size;
    uint flags;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_PlacedLight { PlacedLight at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_PlacedLight { PlacedLight at[]; };
struct LightingRecord {
    vec4 ambient;
    vec4 distant_color;
    vec4 distant_direction;
    vec4 sun_color;
    vec4 sun_direction;
    vec2 map_size;
    vec2 map_texel;
    uint map;
    uint directions;
    uvec2 pad;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_LightingRecord { LightingRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_LightingRecord { LightingRecord at[]; };
struct MeshRecord {
    vec4 bounds;
    uint id;
    uint flags;
    uint first_vertex;
    uint vertex_count;
    uint first_triangle;
    uint triangle_count;
    uint skin;
    float reach;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_MeshRecord { MeshRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_MeshRecord { MeshRecord at[]; };
struct MeshVertex {
    vec2 position;
    vec2 uv;
    uint color;
    uint weights;
};
layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer Ref_MeshVertex { MeshVertex at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Mut_MeshVertex { MeshVertex at[]; };
struct MeshTriangle {
    uint a;
    uint b;
    uint c;
};
layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer Ref_MeshTriangle { MeshTriangle at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Mut_MeshTriangle { MeshTriangle at[]; };
struct Part {
    uint first_vertex;
    uint vertex_count;
    uint first_triangle;
    uint triangle_count;
    uint first_piece;
    uint first_point;
    uint placement;
    uint polygon;
    uint image;
    uint tint;
    uint state_group;
    uint slot;
    uint color;
    uint dark;
    uint sprite;
    uint skinning;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_Part { Part at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_Part { Part at[]; };
struct Piece {
    uint first_pixel;
    uint last_pixel;
    uint source;
    uint triangle;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_Piece { Piece at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_Piece { Piece at[]; };
struct Window {
    Length sprites;
    Length spans;
    Length stretch;
    Length pieces;
    Length showing;
    uint first;
    uint end;
    uint room;
    uint commands;
    uint has_quads;
};
layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer Ref_Window { Window at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Mut_Window { Window at[]; };
struct SkinClip {
    vec4 bounds;
    uint skeleton;
    uint period;
    uint first_sample;
    uint sample_count;
    uint first_track;
    uint bone_count;
    uint first_color;
    uint first_row;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_SkinClip { SkinClip at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_SkinClip { SkinClip at[]; };
struct SampleRecord {
    uint tick;
    uint row;
    uint first_span;
    uint span_count;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_SampleRecord { SampleRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_SampleRecord { SampleRecord at[]; };
struct MorphSpan {
    uint morph;
    float start;
    float end;
};
layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer Ref_MorphSpan { MorphSpan at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Mut_MorphSpan { MorphSpan at[]; };
struct BoneTrack {
    uint flags;
    uint values;
};
layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer Ref_BoneTrack { BoneTrack at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Mut_BoneTrack { BoneTrack at[]; };
struct SlotColors {
    uint color;
    uint dark;
};
layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer Ref_SlotColors { SlotColors at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Mut_SlotColors { SlotColors at[]; };
struct RowRecord {
    uint first_part;
    uint part_count;
    uint triangles;
    uint pieces;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_RowRecord { RowRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_RowRecord { RowRecord at[]; };
struct ShownPart {
    uint attachment;
    uint flags;
};
layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer Ref_ShownPart { ShownPart at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Mut_ShownPart { ShownPart at[]; };
struct AttachmentRecord {
    uint mesh;
    uint image;
    uint color;
    uint bone;
    uint first_weight;
    uint first_morph;
    uint morph_count;
    uint targets;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_AttachmentRecord { AttachmentRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_AttachmentRecord { AttachmentRecord at[]; };
struct WeightRecord {
    vec2 position;
    float weight;
    uint bone;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_WeightRecord { WeightRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_WeightRecord { WeightRecord at[]; };
struct FadeRecord {
    Timing timing;
    PlayRecord from;
    PlayRecord earlier;
    float earlier_share;
    float reach;
};
layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer Ref_FadeRecord { FadeRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Mut_FadeRecord { FadeRecord at[]; };
struct OverrideList {
    uint skeleton;
    uint first;
    uint count;
    float reach;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_OverrideList { OverrideList at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_OverrideList { OverrideList at[]; };
struct OverrideRecord {
    vec2 position;
    vec2 scale;
    float rotation;
    float shear;
    float weight;
    uint flags;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_OverrideRecord { OverrideRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_OverrideRecord { OverrideRecord at[]; };
struct GroupRecord {
    vec4 linear;
    vec4 clip;
    vec2 translation;
    uint tint;
    uint flags;
    uint len;
    uint streams;
    uint material;
    float opacity;
    Ref_vec2 positions;
    Ref_vec4 poses;
    Ref_uint images;
    Ref_uint tints;
    Ref_uint states;
    Ref_float depths;
    Ref_vec2 pivots;
    Ref_vec4 crops;
    Ref_Extent extents;
    Ref_uvec4 corners;
    Ref_uint inks;
    Ref_vec4 tint_gains;
    Ref_uint materials;
    Ref_uint meshes;
    Ref_LightRecord lights;
    Ref_PlayRecord figure_plays;
    Ref_FadeRecord figure_fades;
    Ref_OverrideList figure_overrides;
    Ref_vec4 data;
    Ref_vec4 data_1;
    Ref_vec4 data_2;
    Ref_vec4 data_3;
    Ref_vec4 linears;
    Ref_vec4 sort_positions;
    Ref_uvec2 fine_tints;
    Ref_LiveDataRecord live_data;
    Ref_WorldRecord worlds;
    Mut_Block blocks;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_GroupRecord { GroupRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_GroupRecord { GroupRecord at[]; };
struct LiveRecord {
    Mut_vec2 positions;
    Mut_vec4 poses;
    Mut_uint images;
    Mut_uint tints;
    Mut_uint states;
};
layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer Ref_LiveRecord { LiveRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Mut_LiveRecord { LiveRecord at[]; };
struct SourceRecord {
    Ref_vec2 positions;
    Ref_vec4 poses;
    Ref_uint images;
    Ref_uint tints;
    Ref_uint states;
    Ref_TweenRecord moves;
    Ref_TweenRecord grows;
    Ref_TweenRecord turns;
    Ref_TweenRecord fades;
    Ref_DataTweenRecord data_tweens;
    Ref_DataTweenRecord data_tweens_1;
    Ref_DataTweenRecord data_tweens_2;
    Ref_DataTweenRecord data_tweens_3;
    Ref_FlightRecord flights;
    Ref_PlayRecord plays;
    Ref_uvec2 particles;
    Ref_uvec2 links;
    LiveRecord live;
    Mut_vec4 linears;
    Mut_vec4 sort_positions;
    Mut_uvec2 fine_tints;
    Mut_LiveDataRecord live_data;
    Mut_WorldRecord worlds;
    uint len;
    uint streams;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_SourceRecord { SourceRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_SourceRecord { SourceRecord at[]; };
struct SunRecord {
    vec2 across;
    vec2 flat_across;
    vec2 down;
    vec2 sinking;
    uvec2 last_casters;
    vec2 mask_texel;
    uint mask;
    uint is_soft;
    uint node_group;
    uint pad;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_SunRecord { SunRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_SunRecord { SunRecord at[]; };
struct View {
    vec4 to_x;
    vec4 to_y;
    vec4 to_z;
    vec4 to_w;
    vec4 across;
    vec4 down;
    vec4 upright_down;
    vec4 world_across;
    vec4 world_down;
    vec4 world_upright_down;
    vec4 ground_x;
    vec4 ground_y;
    vec4 ground_w;
    vec4 nearer;
    vec2 toward;
    float y_sign;
    float near;
    float hud_zoom;
    uint pad0;
    uvec2 pad1;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_View { View at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_View { View at[]; };
struct PassRecord {
    SunRecord sun;
    View view;
    LightingRecord lighting;
    vec2 size;
    uint facing;
    uint flags;
    uvec2 grid;
    uint cell_shift;
    uint draw_index_count;
    uint range_count;
    uint image_count;
    uvec2 clock;
    uint material_count;
    float max_side;
    Ref_GroupRange ranges;
    Ref_GroupRecord groups;
    Ref_vec4 anchors;
    Ref_ImageRecord images;
    Ref_uint fields;
    Ref_uint masters;
    Ref_MeshRecord meshes;
    Ref_MeshVertex mesh_vertices;
    Ref_MeshTriangle mesh_triangles;
    Ref_uint skeletons;
    Ref_uvec2 group_orders;
    Mut_Quad quads;
    Mut_Piece pieces;
    Mut_uint piece_mask;
    Mut_Part parts;
    Mut_vec2 points;
    Mut_uint cells;
    Mut_Counts counts;
    Ref_MaterialRecord materials;
    Ref_vec4 params;
    Ref_uint maps;
    Ref_vec4 group_data;
    Ref_LayerRecord layers;
    Mut_LayerExtent layer_extents;
    uint layer_count;
    uint mesh_count;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_PassRecord { PassRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_PassRecord { PassRecord at[]; };
struct MaskLevel {
    vec4 rect;
    vec2 corner;
    float scale;
    uint pad;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_MaskLevel { MaskLevel at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_MaskLevel { MaskLevel at[]; };
struct Fan {
    vec4 rect;
    vec2 center;
    float reach;
    float size;
    float per_radian;
    float grain;
    uint around;
    uint start;
    uint count;
    uint first;
    uvec2 pad;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_Fan { Fan at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_Fan { Fan at[]; };
struct Ray {
    uint lit_until;
    float dark_from;
    uint crossings;
    uint search;
    float end;
};
layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer Ref_Ray { Ray at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Mut_Ray { Ray at[]; };
struct Crossing {
    float enter;
    uint span;
    float behind;
    uint evening;
    uint opacities;
    uint before;
    uint after;
};
layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer Ref_Crossing { Crossing at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Mut_Crossing { Crossing at[]; };
struct ShadowRecord {
    vec4 view;
    vec2 origin;
    float per_unit;
    float per_w;
    Ref_MaskLevel levels;
    Mut_Fan fans;
    Mut_uint owners;
    Mut_Ray rays;
    Mut_Crossing crossings;
    Mut_uint misses;
    uint mask;
    uint budget;
    uvec2 pad;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_ShadowRecord { ShadowRecord at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_ShadowRecord { ShadowRecord at[]; };
struct ShadowDemand {
    uint left;
    uint top;
    uint right;
    uint bottom;
    uint bundles;
    uint pad;
    vec2 shift;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Ref_ShadowDemand { ShadowDemand at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Mut_ShadowDemand { ShadowDemand at[]; };
struct ShadowArgs {
    Ref_PassRecord pass;
    Mut_PassRecord blockers;
    Ref_ShadowRecord shadow_record;
    Mut_ShadowDemand demand;
    Ref_PlacedLight lights;
    Ref_uint light_count;
    Mut_Length bundles;
    Ref_uint quad_count;
    Mut_uvec4 commands;
};
struct BlockerArgs {
    vec4 rect;
    vec4 finer;
    vec2 corner;
    float scale;
    uint listed;
    Ref_PassRecord pass;
    Ref_ShadowDemand demand;
    Ref_Quad quads;
    Ref_uint list;
};
struct LightViewArgs {
    Ref_PassRecord pass;
    Ref_ShadowRecord shadow_record;
    vec2 origin;
    uint shown;
    uint has_shadows;
};
struct ScatterArgs {
    Ref_uvec2 edits;
    uvec2 heap;
    uint count;
    uint pad;
};
struct DefragmentArgs {
    Ref_uvec2 live_mask;
    Ref_uint source;
    Mut_uint target;
    uint slots;
    uint width;
};
struct AnimateArgs {
    Ref_SourceRecord sources;
    Ref_GroupRecord groups;
    Ref_GroupRange ranges;
    Ref_ClipRecord clips;
    Ref_uvec2 frames;
    Ref_BoneRecord bones;
    Ref_KeyRecord keys;
    Ref_EmitterRecord emitters;
    Ref_float curves;
    Ref_MeshRecord meshes;
    Ref_uint skeletons;
    Ref_uint candidates;
    Ref_uint candidate_count;
    uint listed;
    uint pad;
    uvec2 clock;
    uint range_count;
    uint nodes;
};
struct StepArgs {
    Mut_vec2 positions;
    Mut_vec4 poses;
    Mut_uint tints;
    Ref_AgentRecord before;
    Mut_AgentRecord after;
    Ref_uint sums_before;
    Mut_uint sums;
    Ref_vec4 params;
    uint count;
    uint sum_count;
    uint param_count;
    uint owns;
    uint number;
    float seconds;
    uint first_agent;
    uint end_agent;
};
struct PickArgs {
    vec4 rect;
    Ref_PassRecord pass;
    Ref_uint draw_indices;
    Ref_Length visible;
    Ref_uint groups;
    Ref_uint possible;
    Mut_uint found;
    Mut_Length found_length;
    Mut_uint counter;
    Mut_uvec2 results;
    float alpha;
    uint flags;
    Mut_uint mask_depths;
    uvec2 mask_grid;
    uint mask_band;
    uint mask_pad0;
    Mut_uint near_meshes;
};
struct BoundsArgs {
    Ref_PassRecord pass;
    Ref_SourceRecord sources;
    Ref_ClipRecord clips;
    Ref_uvec2 frames;
    Ref_EmitterRecord emitters;
    Ref_uint slots;
    uint listed;
    uint first_block;
    uint count;
    uint group;
};
struct CullArgs {
    vec4 rect;
    Ref_PassRecord pass;
    Mut_uint mask;
    Ref_uint frozen_mask;
    Ref_SourceRecord sources;
    Mut_uint candidates;
    Mut_Length candidate_length;
    uint frozen;
    uint listed;
    uint frame;
    uint for_pick;
};
struct FreezeArgs {
    Ref_uint draw_indices;
    Ref_Length visible;
    Ref_uint showing;
    Mut_uint frozen_mask;
    uint occluded;
    uint pad;
};
struct FeedArgs {
    Ref_uint source;
    Mut_uint positions;
    uint count;
    uint stride;
};
struct CompactArgs {
    Ref_uint mask;
    Ref_uint bits;
    Mut_uint tallies;
    Mut_uint list;
    Mut_Length list_length;
};
struct SortArgs {
    Ref_PassRecord pass;
    Mut_uint draw_indices;
    Ref_Length list_length;
    Mut_uint mask;
    Ref_uint members;
    Mut_uvec2 source;
    Mut_uvec2 target;
    Mut_uint histogram;
    uint subset;
    uint by_group;
    uint shift;
    uint last;
    uint scanned;
    uint pad;
};
struct RoundArgs {
    Ref_PassRecord pass;
    Ref_uint draw_indices;
    Ref_Length visible;
    Mut_uint work;
    Mut_Length work_length;
    Mut_uint mask;
    uint skip;
    uint take;
    uint occlude;
    uint pad;
};
struct CommandsArgs {
    Ref_PassRecord pass;
    Ref_Length visible;
    Ref_Length drawn;
    Mut_DrawCommand commands;
    uint capacity;
    uint pad;
};
struct TileArgs {
    vec4 clear;
    Ref_PassRecord pass;
    Ref_Length visible;
    Mut_uvec4 masks;
    Mut_uint cursors;
    Mut_vec4 stacks;
    Mut_uint pixels;
    Mut_DispatchCommand next_lap;
    Mut_DispatchCommand next_chunk;
    uvec2 corner;
    uvec2 size;
    uint chunk;
    uint chunk_quads;
    uint lap_quads;
    uint plane;
    uint flags;
    uint lap;
    Mut_RunTile tiles;
};
struct ResolveArgs {
    uint image;
};
struct FilterArgs {
    vec4 weights;
    vec4 offsets;
    vec4 limits;
    vec2 corner;
    vec2 extent;
    vec2 texel_size;
    vec2 origin;
    vec2 axis;
    uint source;
    uint base;
};
struct GradeArgs {
    vec4 curve_low;
    vec4 curve_scale;
    vec4 cube_low;
    vec4 cube_scale;
    Ref_vec4 points;
    uint curve_size;
    uint cube_size;
    uint source;
    float strength;
    uvec2 pad;
};
struct MaterialEffectArgs {
    vec4 data;
    vec4 viewport;
    vec4 stored;
    Ref_PassRecord pass;
    vec2 texture_size;
    uint source;
    uint material;
    uvec2 pad;
};
struct SettleArgs {
    uint before;
    uint after;
};
struct TrailArgs {
    uint source;
    float amount;
    float dither;
};
struct DrawArgs {
    Ref_PassRecord pass;
    Ref_Quad quads;
    Ref_ImageRecord images;
    Ref_uint list;
    vec2 clip_scale;
    vec2 clip_offset;
    vec2 origin;
    uint listed;
    uint light_planes;
    vec4 ambient;
    vec4 distant_color;
    vec4 distant_direction;
    vec2 light_map_size;
    vec2 rise;
};
struct LocateArgs {
    uvec4 run_firsts;
    uvec4 run_ends;
    Ref_PassRecord pass;
    Ref_uint draw_indices;
    Ref_Length visible;
    Mut_Length runs;
};
struct RunArgs {
    Ref_PassRecord pass;
    Ref_Length run;
    Ref_uint showing;
    Mut_uint touched;
    Mut_RunTile tiles;
    Mut_RunCommands commands;
    uvec2 first_pixel;
    uvec2 last_pixel;
    uvec2 first_tile;
    uvec2 tile_counts;
    uint row_words;
    uint occluded;
};
struct GapArgs {
    Ref_Length runs;
    Ref_uint list;
    Ref_Length drawn;
    Mut_DrawCommand commands;
    uint capacity;
    uint listed;
    uint gap;
    uint run_count;
};
struct RunDrawArgs {
    Ref_RunTile tiles;
    Ref_uvec2 pixels;
    uvec2 corner;
    uvec2 size;
    uint plane;
    uint pad;
};
struct ExpandArgs {
    Ref_PassRecord pass;
    Ref_Length visible;
    Ref_Length drawn;
    Ref_uint chosen;
    Mut_uint offsets;
    Mut_uint bases;
    Mut_Window window;
    Mut_uvec2 spans;
    Mut_Length span_length;
    Ref_Length runs;
    Ref_DispatchCommand asked;
    Mut_DrawCommand commands;
    uint command_capacity;
    uint stretch;
    uint run;
    uint run_count;
    uint skip;
    uint take;
    uint flags;
    uint pad;
};
struct LightArgs {
    Ref_PassRecord pass;
    Ref_uint draw_indices;
    Ref_Length visible;
    Mut_PlacedLight lights;
    Mut_uint bins;
    Mut_uvec2 pixels;
    Mut_vec4 sums;
    Mut_uint cursors;
    Mut_DispatchCommand next_lap;
    Ref_ShadowRecord shadow_record;
    uvec2 size;
    uvec2 tiles;
    uint lap;
    uint lap_lights;
};
#endif
