//! The opcodes as fxc spells them, in the order of their numbers.

/// After a colon is the number of destinations, where that is not 1. A dash is a reserved number.
const NAMES: &str = "
    add and break:0 breakc:0 call:0 callc:0 case:0 continue:0 continuec:0 cut:0
    default:0 deriv_rtx deriv_rty discard:0 div dp2 dp3 dp4 else:0 emit:0
    emit_then_cut:0 endif:0 endloop:0 endswitch:0 eq exp frc ftoi ftou ge
    iadd if:0 ieq ige ilt imad imax imin imul:2 ine
    ineg ishl ishr itof label:0 ld ldms log loop:0 lt
    mad min max dcl_immediateConstantBuffer mov movc mul ne nop:0 not
    or resinfo ret:0 retc:0 round_ne round_ni round_pi round_z rsq sample
    sample_c sample_c_lz sample_l sample_d sample_b sqrt switch:0 sincos:2 udiv:2 ult
    uge umul:2 umad umax umin ushr utof xor dcl_resource dcl_constantbuffer
    dcl_sampler dcl_indexrange dcl_outputtopology dcl_inputprimitive dcl_maxout
    dcl_input dcl_input_sgv dcl_input_siv dcl_input_ps dcl_input_ps_sgv
    dcl_input_ps_siv dcl_output dcl_output_sgv dcl_output_siv dcl_temps
    dcl_indexableTemp dcl_globalFlags - lod gather4
    samplepos sampleinfo - hs_decls hs_control_point_phase
    hs_fork_phase hs_join_phase emit_stream cut_stream emit_then_cut_stream
    fcall bufinfo deriv_rtx_coarse deriv_rtx_fine deriv_rty_coarse
    deriv_rty_fine gather4_c gather4_po gather4_po_c rcp
    f32tof16 f16tof32 uaddc:2 usubb:2 countbits firstbit_hi firstbit_lo firstbit_shi ubfe ibfe
    bfi bfrev swapc:2 dcl_stream dcl_function_body
    dcl_function_table dcl_interface dcl_input_control_point_count
    dcl_output_control_point_count dcl_tessellator_domain
    dcl_tessellator_partitioning dcl_tessellator_output_primitive dcl_hs_max_tessfactor
    dcl_hs_fork_phase_instance_count dcl_hs_join_phase_instance_count
    dcl_thread_group dcl_uav_typed dcl_uav_raw dcl_uav_structured dcl_tgsm_raw
    dcl_tgsm_structured dcl_resource_raw dcl_resource_structured ld_uav_typed store_uav_typed
    ld_raw store_raw ld_structured store_structured atomic_and
    atomic_or atomic_xor atomic_cmp_store atomic_iadd atomic_imax
    atomic_imin atomic_umax atomic_umin imm_atomic_alloc:2 imm_atomic_consume:2
    imm_atomic_iadd:2 imm_atomic_and:2 imm_atomic_or:2 imm_atomic_xor:2 imm_atomic_exch:2
    imm_atomic_cmp_exch:2 imm_atomic_imax:2 imm_atomic_imin:2 imm_atomic_umax:2 imm_atomic_umin:2
    sync dadd dmax dmin dmul deq dge dlt dne dmov
    dmovc dtof ftod eval_snapped eval_sample_index eval_centroid dcl_gsinstances abort debug_break -
    ddiv dfma drcp msad dtoi dtou itod utod - gather4_s:2
    gather4_c_s:2 gather4_po_s:2 gather4_po_c_s:2 ld_s:2 ldms_s:2
    ld_uav_typed_s:2 ld_raw_s:2 ld_structured_s:2 sample_l_s:2 sample_c_lz_s:2
    sample_cl_s:2 sample_b_cl_s:2 sample_d_cl_s:2 sample_c_cl_s:2 check_access_fully_mapped";

#[derive(Debug, Clone, Copy)]
pub struct Opcode {
    pub name: &'static str,
    pub number: u32,
    pub destinations: usize,
}

pub fn all() -> impl Iterator<Item = Opcode> {
    NAMES.split_whitespace().zip(0..).filter(|row| row.0 != "-").map(|(row, number)| {
        let (name, destinations) = row.split_once(':').unwrap_or((row, "1"));
        Opcode { name, number, destinations: destinations.parse().unwrap() }
    })
}

/// The opcode with the longest name that a mnemonic starts with.
pub fn try_find(mnemonic: &str) -> Option<Opcode> {
    static ALL: std::sync::LazyLock<Vec<Opcode>> = std::sync::LazyLock::new(|| all().collect());
    let fits = |it: &&Opcode| {
        mnemonic.strip_prefix(it.name).is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
    };
    ALL.iter().filter(fits).max_by_key(|it| it.name.len()).copied()
}

/// With the suffixes that are left.
pub fn find(mnemonic: &str) -> (Opcode, Vec<&str>) {
    let opcode = try_find(mnemonic).unwrap_or_else(|| panic!("{mnemonic:?} is no instruction"));
    (opcode, mnemonic[opcode.name.len()..].split('_').skip(1).collect())
}
