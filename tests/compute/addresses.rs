//! Buffer addresses, which only Vulkan has.

use glslgen::{ErrorKind, Request, Target};

use crate::assembly::kernel;
use crate::support::Spirv;
use crate::words::{check_job, glsl, job};

const EXTENSIONS: &str = "
    #extension GL_EXT_buffer_reference2 : require
    #extension GL_EXT_buffer_reference_uvec2 : require
";

/// The first push constant points at words that count up from 100.
#[track_caller]
fn check_with_heap(spirv: &Spirv, input: &[u32], expected: &[u32]) {
    let job = job(input, expected.len()).addressed_buffer(0, &Vec::from_iter(100..164u32));
    check_job(&[Target::Vulkan], spirv, &job, expected);
}

fn linked_list() -> Spirv {
    let source = "
        layout(buffer_reference) buffer Node;
        layout(buffer_reference, buffer_reference_align = 16) buffer Node { Node next; uint value; };
        layout(push_constant) uniform Push { Node heap; };
        void main() {
            Node head = Node(0ul);
            for (uint n = 0; n < 3; n++) { Node node = heap + i[n]; node.next = head; head = node; }
            for (uint n = 0; uint64_t(head) != 0ul; head = head.next) o[n++] = head.value;
        }";
    glsl(1, &format!("{EXTENSIONS}{source}"))
}

#[test]
fn a_linked_list_is_built_and_walked() {
    check_with_heap(&linked_list(), &[4, 0, 2], &[110, 102, 118]);
}

#[test]
fn opengl_refuses_addresses() {
    let error = linked_list().try_translate(Target::OpenGl, &Request::new()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
}

#[test]
fn casts_layouts_and_atomics_through_addresses() {
    let source = "
        struct Item { uint a; uvec3 b; };
        layout(buffer_reference, scalar, buffer_reference_align = 4) buffer Items { uint head; Item items[]; };
        layout(buffer_reference, std140) buffer Spaced { uint list[4]; };
        layout(push_constant) uniform Push { uvec2 heap; };
        uint take(Items from) { return atomicAdd(from.head, 5); }
        void main() {
            Item item = Items(heap).items[i[0]];
            o[0] = item.b.y; o[1] = Spaced(Items(heap)).list[i[0]];
            Items later = Items(uint64_t(Items(heap)) + 12);
            o[2] = take(i[0] == 2 ? later : Items(heap)); o[3] = later.head;
        }";
    check_with_heap(&glsl(1, &format!("{EXTENSIONS}{source}")), &[2], &[111, 108, 103, 108]);
}

#[test]
fn an_addressed_block_that_no_layout_fits() {
    let spirv = kernel(
        1,
        "OpCapability PhysicalStorageBufferAddresses
         %List = OpTypeArray %u32 %u32_4; OpDecorate %List ArrayStride 12
         %Odd = OpTypeStruct %List %u32; OpDecorate %Odd Block
         OpMemberDecorate %Odd 0 Offset 8; OpMemberDecorate %Odd 1 Offset 4
         %Address = OpTypePointer PhysicalStorageBuffer %Odd; %Word = OpTypePointer PhysicalStorageBuffer %u32
         %Push = OpTypeStruct %Address; OpDecorate %Push Block; OpMemberDecorate %Push 0 Offset 0
         %push = OpVariable %PushConstant_Push PushConstant
         %member = OpAccessChain %PushConstant_Address %push %u32_0; %heap = OpLoad %Address %member
         %index = Read %u32_0; %element = OpAccessChain %Word %heap %u32_0 %index
         %first = OpLoad %u32 %element Aligned 4; Write %u32_0 %first
         %last = OpAccessChain %Word %heap %u32_1; %second = OpLoad %u32 %last Aligned 4; Write %u32_1 %second",
    );
    check_with_heap(&spirv, &[2], &[108, 101]);
}

#[test]
fn pointers_to_scalars_step_by_their_stride_in_both_directions() {
    let spirv = kernel(
        1,
        "OpCapability PhysicalStorageBufferAddresses
         %Address = OpTypePointer PhysicalStorageBuffer %u32; OpDecorate %Address ArrayStride 8
         %Push = OpTypeStruct %Address; OpDecorate %Push Block; OpMemberDecorate %Push 0 Offset 0
         %push = OpVariable %PushConstant_Push PushConstant
         %member = OpAccessChain %PushConstant_Address %push %u32_0; %heap = OpLoad %Address %member
         %forward = Read %u32_0; %bits = Read %u32_1; %back = OpBitcast %i32 %bits
         %p = OpPtrAccessChain %Address %heap %forward; %q = OpPtrAccessChain %Address %p %back
         %a = OpLoad %u32 %p Aligned 4; %b = OpLoad %u32 %q Aligned 4; OpStore %q %a Aligned 4
         %r = OpPtrAccessChain %Address %heap %u32_3; %c = OpLoad %u32 %r Aligned 4
         Write %u32_0 %a; Write %u32_1 %b; Write %u32_2 %c",
    );
    check_with_heap(&spirv, &[5, -2i32 as u32], &[110, 106, 110]);
}
