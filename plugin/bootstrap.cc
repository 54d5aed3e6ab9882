#include "plugin/bootstrap.h"

#include "common/abi.h"
#include "plugin/heap_code.h"
#include "plugin/machine.h"
#include "plugin/runtime_path.h"
#include "plugin/trees.h"
#include "plugin/warnings.h"

#include <elf.h>
#include <sys/mman.h>

namespace papiinstr {
namespace {

/* Constructors run from the lowest priority up, and destructors back down to it. */
constexpr priority_type outermost_priority = 1;
constexpr size_t longest_message = 1024;
constexpr const char *reported_flag = "__papiinstr_reported";

/* A function under construction, as GENERIC. */
class function_builder {
public:
  function_builder(const char *name, tree type) : decl(build_fn_decl(name, type)) {
    SET_DECL_ASSEMBLER_NAME(decl, DECL_NAME(decl));
    DECL_SOURCE_LOCATION(decl) = own_location();
    DECL_EXTERNAL(decl) = 0;
    TREE_PUBLIC(decl) = 0;
    TREE_STATIC(decl) = 1;
    TREE_USED(decl) = 1;
    DECL_IGNORED_P(decl) = 1;
    DECL_UNINLINABLE(decl) = 1;
    DECL_NO_INSTRUMENT_FUNCTION_ENTRY_EXIT(decl) = 1;
    /* A stub may run in an ifunc resolver, before there is a stack guard or shadow memory. */
    add_attribute("no_stack_protector", NULL_TREE);
    add_attribute("no_profile_instrument_function", NULL_TREE);
    add_attribute("no_sanitize", build_all_ones_cst(unsigned_type_node));
    DECL_RESULT(decl) = member(RESULT_DECL, TREE_TYPE(type));
    DECL_INITIAL(decl) = make_node(BLOCK);
    BLOCK_SUPERCONTEXT(DECL_INITIAL(decl)) = decl;
    TREE_USED(DECL_INITIAL(decl)) = 1;
  }

  tree parameter(tree type) {
    tree added = member(PARM_DECL, type);
    DECL_ARG_TYPE(added) = type;
    DECL_ARGUMENTS(decl) = chainon(DECL_ARGUMENTS(decl), added);
    return added;
  }

  tree local(tree type) {
    tree added = member(VAR_DECL, type);
    locals = chainon(locals, added);
    return added;
  }

  void add(tree statement) {
    append_to_statement_list_force(statement, &body);
  }

  void add_return(tree value) {
    tree result = DECL_RESULT(decl);
    add(build1(RETURN_EXPR, void_type_node, build2(MODIFY_EXPR, TREE_TYPE(result), result, value)));
  }

  /* For one that runs once. Optimizing it would take longer than most small files do. */
  void leave_unoptimized() {
    gcc_options options = global_options;
    options.x_optimize = options.x_optimize_size = options.x_optimize_debug = 0;
    DECL_FUNCTION_SPECIFIC_OPTIMIZATION(decl) =
        build_optimization_node(&options, &global_options_set);
  }

  tree finish() {
    DECL_SAVED_TREE(decl) = build3(BIND_EXPR, void_type_node, locals, body, DECL_INITIAL(decl));
    push_struct_function(decl);
    cfun->function_end_locus = own_location();
    gimplify_function_tree(decl);
    pop_cfun();
    cgraph_node::add_new_function(decl, false);
    return decl;
  }

  tree declaration() const {
    return decl;
  }

private:
  tree member(tree_code code, tree type) {
    tree added = build_decl(own_location(), code, NULL_TREE, type);
    DECL_ARTIFICIAL(added) = 1;
    DECL_IGNORED_P(added) = 1;
    DECL_CONTEXT(added) = decl;
    return added;
  }

  void add_attribute(const char *name, tree value) {
    DECL_ATTRIBUTES(decl) = tree_cons(get_identifier(name), value, DECL_ATTRIBUTES(decl));
  }

  tree decl, locals = NULL_TREE, body = NULL_TREE;
};

tree assign(tree target, tree value) {
  return build2(MODIFY_EXPR, TREE_TYPE(target), target, value);
}

tree is_set(tree value) {
  return build2(NE_EXPR, boolean_type_node, value, build_zero_cst(TREE_TYPE(value)));
}

tree sequence(std::initializer_list<tree> statements) {
  tree list = alloc_stmt_list();
  for (tree statement : statements)
    append_to_statement_list_force(statement, &list);
  return list;
}

tree when(tree value, tree then, tree otherwise = NULL_TREE) {
  return build3(COND_EXPR, void_type_node, is_set(value), then, otherwise);
}

tree unless(tree value, tree then) {
  return when(value, sequence({}), then);
}

tree integer(int value) {
  return build_int_cst(integer_type_node, value);
}

tree text(const std::string &value) {
  return build_string_literal(value.size() + 1, value.c_str());
}

tree call(tree result, tree target, std::initializer_list<tree> arguments) {
  tree pointer = build_pointer_type(function_type(result, arguments));
  tree made = build_call_array_loc(own_location(), result, build1(NOP_EXPR, pointer, target),
                                   static_cast<int>(arguments.size()), arguments.begin());
  TREE_NOTHROW(made) = 1;
  return made;
}

/* name ? name(arguments) : fallback */
tree call_if_linked(const char *name, std::initializer_list<tree> arguments, tree fallback) {
  tree type = TREE_TYPE(fallback);
  tree target = outside_function(name, function_type(type, arguments));
  if (integer_zerop(target))
    return fallback;
  return build3(COND_EXPR, type, is_set(target), call(type, unshare_expr(target), arguments),
                fallback);
}

void share(tree variable, symbol_visibility visibility) {
  TREE_PUBLIC(variable) = 1;
  DECL_WEAK(variable) = 1;
  DECL_VISIBILITY(variable) = visibility;
  DECL_VISIBILITY_SPECIFIED(variable) = 1;
}

tree define_weak_word(const char *name, symbol_visibility visibility) {
  tree variable = declare_variable(name, uint64_type_node);
  share(variable, visibility);
  define_variable(variable, NULL_TREE);
  return variable;
}

/* By a name that ISO C keeps from the program, as `write` is not. */
tree say(tree line, tree length) {
  return call_if_linked("__write", {integer(STDERR_FILENO), line, length}, word(0));
}

/* The C library's functions are looked up, not linked: a static program then finds none, and gets
 * neither a second libc nor a link warning. Asking for a version passes over the program's
 * namesakes and over interposers, which have none. */
tree libc_symbol(const char *name) {
#ifdef GCC_AARCH64_H
  const char *const first_version = "GLIBC_2.17";
#else
  const char *const first_version = "GLIBC_2.2.5";
#endif
  return call_if_linked("dlvsym", {null_pointer_node, text(name), text(first_version)},
                        null_pointer_node);
}

/* The functions for loading, in variables of the constructor. */
struct loader {
  explicit loader(function_builder &function)
      : open(function.local(ptr_type_node)), find(function.local(ptr_type_node)),
        error(function.local(ptr_type_node)), handle(function.local(ptr_type_node)) {}

  tree look_up() const {
    return sequence({assign(open, libc_symbol("dlopen")), assign(find, libc_symbol("dlsym")),
                     assign(error, libc_symbol("dlerror"))});
  }

  tree load(tree path) const {
    return assign(handle, call(ptr_type_node, open, {path, integer(RTLD_NOW)}));
  }

  tree symbol(const char *name) const {
    return call(ptr_type_node, find, {handle, text(name)});
  }

  tree take_error() const {
    return call(ptr_type_node, error, {});
  }

  tree open, find, error, handle;
};

/* Says it once for the process, by a flag that each module defines and the first one's serves. A
 * reference to another module's flag would keep that module from being unloaded; this look-up does
 * not. */
tree report_failed_load(function_builder &function, const loader &libc, tree own_flag) {
  tree flag = function.local(ptr_type_node);
  const auto value = [&] { return word_at(flag, 0, uint64_type_node); };
  tree reason = function.local(ptr_type_node);
  tree line = function.local(build_array_type_nelts(char_type_node, longest_message));
  tree length = function.local(integer_type_node);
  tree format = text("papiinstr: cannot load the runtime (%.900s); the program runs unmeasured\n");
  return sequence({
      assign(reason, libc.take_error()),
      assign(length,
             call_if_linked("__sprintf_chk",
                            {address_of(line), integer(0), word(longest_message), format, reason},
                            integer(0))),
      libc.load(null_pointer_node),
      assign(flag, libc.symbol(reported_flag)),
      unless(flag, sequence({libc.take_error(), assign(flag, address_of(own_flag))})),
      unless(value(), sequence({assign(value(), word(1)),
                                say(address_of(line), fold_convert(uint64_type_node, length))})),
  });
}

/* The linker keeps one for each module. */
tree define_heap_code(std::string_view bytes) {
  tree type = build_array_type_nelts(unsigned_char_type_node, bytes.size());
  tree value = build_string(bytes.size(), bytes.data());
  TREE_TYPE(value) = type;
  const std::string name =
      "__papiinstr_heap_" + std::to_string(std::hash<std::string_view>()(bytes));
  tree variable = declare_variable(name.c_str(), type);
  TREE_READONLY(variable) = 1;
  share(variable, VISIBILITY_HIDDEN);
  make_decl_one_only(variable, DECL_ASSEMBLER_NAME(variable));
  define_variable(variable, value);
  return variable;
}

/* Keeps the loader from calling a malloc of the program's or of an interposer's during `work`; see
 * runtime/base/private_heap.h. */
tree with_private_heap(function_builder &function, const loader &libc, tree work) {
  const heap_code code = early_heap_code();
  tree copy = function.local(ptr_type_node), in_use = function.local(ptr_type_node);
  const auto libc_call = [](const char *name, std::initializer_list<tree> arguments) {
    return call(ptr_type_node, libc_symbol(name), arguments);
  };
  const auto differ = [](tree a, tree b) { return build2(NE_EXPR, boolean_type_node, a, b); };
  tree size = word(code.size_in_memory), code_size = word(code.bytes.size());
  tree run_copy = sequence({
      libc_call("mempcpy", {copy, address_of(define_heap_code(code.bytes)), code_size}),
      unless(call(integer_type_node, libc_symbol("mprotect"),
                  {copy, code_size, integer(PROT_READ | PROT_EXEC)}),
             assign(in_use, call(ptr_type_node, fold_build_pointer_plus_hwi(copy, heap_code::entry),
                                 {libc_symbol("_r_debug")}))),
      unless(in_use, libc_call("munmap", {copy, size})),
  });
  tree start = sequence({
      assign(copy, libc_call("mmap", {null_pointer_node, size, integer(PROT_READ | PROT_WRITE),
                                      integer(MAP_PRIVATE | MAP_ANONYMOUS), integer(-1), word(0)})),
      when(differ(copy, build_int_cst(ptr_type_node, -1)), run_copy),
  });
  tree bound = call(ptr_type_node, libc.find, {null_pointer_node, text("malloc")});
  return sequence({assign(in_use, null_pointer_node),
                   when(differ(bound, libc_symbol("__libc_malloc")), start), work,
                   when(in_use, assign(word_at(in_use, 0, uint64_type_node), word(0)))});
}

/* Sets `entry` to papiinstr_register, or says why it cannot. */
tree load_runtime(function_builder &function, tree entry) {
  const loader libc(function);
  tree reported = define_weak_word(reported_flag, VISIBILITY_PROTECTED);
  tree is_set_id = call_if_linked("__getauxval", {word(AT_SECURE)}, word(1));
  /* The loader allocates when it first hears another name for a library, so it hears it now. */
  tree by_path = sequence(
      {libc.load(text(runtime_path())), when(libc.handle, libc.load(text(PI_RUNTIME_SONAME)))});
  tree with_loader = sequence({
      libc.load(text(PI_RUNTIME_SONAME)),
      unless(libc.handle, unless(is_set_id, by_path)),
      when(libc.handle, assign(entry, libc.symbol("papiinstr_register"))),
      unless(entry, report_failed_load(function, libc, reported)),
  });
  const std::string message = "papiinstr: no runtime is linked in (see pkg-config --static --libs "
                              "papiinstr) and none can be loaded; the program runs unmeasured\n";
  tree without_loader = unless(
      reported, sequence({assign(reported, word(1)), say(text(message), word(message.size()))}));
  return sequence({libc.look_up(), when(libc.open, with_private_heap(function, libc, with_loader),
                                        without_loader)});
}

tree procedure_type() {
  return function_type(void_type_node, {});
}

} // namespace

tree define_enter_stub() {
  tree token = declare_variable(
      "papiinstr.token",
      build_array_type_nelts(uint64_type_node, sizeof(pi_token) / sizeof(uint64_t)));
  vec<constructor_elt, va_gc> *fields = nullptr;
  for (const size_t offset : {offsetof(pi_token, close_first), offsetof(pi_token, inert)})
    CONSTRUCTOR_APPEND_ELT(fields, size_int(offset / sizeof(uint64_t)), word(1));
  define_variable(token, build_constructor(TREE_TYPE(token), fields));

  function_builder stub("papiinstr.enter",
                        function_type(ptr_type_node, {null_pointer_node, null_pointer_node}));
  tree slot = stub.parameter(ptr_type_node);
  stub.parameter(ptr_type_node);
  /* Unlike __atomic, this needs no library under -fno-inline-atomics. */
  stub.add(build_call_expr(builtin_decl_explicit(BUILT_IN_SYNC_FETCH_AND_ADD_8), 2,
                           fold_build_pointer_plus_hwi(slot, offsetof(pi_slot, unmeasured_calls)),
                           word(1)));
  stub.add_return(address_of(token));
  return stub.finish();
}

/* A program with no C library may have its own use for the thread pointer, and so may a child of
 * `clone`. Only the driver knows the flags for linking. */
bool may_use_thread_locals() {
  const char *flags = getenv("COLLECT_GCC_OPTIONS");
  for (const char *flag : {"'-ffreestanding'", "'-nostdlib'", "'-nostartfiles'", "'-nolibc'"})
    if (flags && strstr(flags, flag))
      return false;
  const symtab_node *start = symtab_node::get_for_asmname(get_identifier("_start"));
  const symtab_node *clone = symtab_node::get_for_asmname(get_identifier("clone"));
  return !flag_shlib && !(start && start->definition) && !(clone && !clone->definition) &&
         thread_locals_follow_fibers();
}

tree define_counters_stub() {
  function_builder stub("papiinstr.no_counters", function_type(ptr_type_node, {null_pointer_node}));
  stub.parameter(ptr_type_node);
  if (may_use_thread_locals()) {
    tree known = define_weak_word("__papiinstr_thread_pointer", VISIBILITY_HIDDEN);
    stub.add(unless(known, make_thread_pointer(address_of(known))));
  }
  stub.add_return(null_pointer_node);
  return stub.finish();
}

tree define_idle_stub() {
  function_builder stub("papiinstr.idle", function_type(uint64_type_node, {}));
  stub.add_return(word(0));
  return stub.finish();
}

tree define_module_marker() {
  return define_weak_word("__papiinstr_module", VISIBILITY_HIDDEN);
}

/* One symbol has one binding in an object file, so the unit's own declaration is used if there is
 * one, and a static namesake is renamed. */
tree outside_function(const char *name, tree type) {
  tree symbol = get_identifier(name);
  if (symtab_node *own = symtab_node::get_for_asmname(symbol)) {
    if (TREE_PUBLIC(own->decl))
      return is_a<cgraph_node *>(own) ? address_of(own->decl) : null_pointer_node;
    symtab->change_decl_assembler_name(own->decl, clone_function_name(own->decl, "local"));
  }
  tree decl = build_fn_decl(name, type);
  SET_DECL_ASSEMBLER_NAME(decl, symbol);
  DECL_VISIBILITY_SPECIFIED(decl) = 1;
  declare_weak(decl);
  cgraph_node::get_create(decl);
  return address_of(decl);
}

void define_constructor(tree unit) {
  function_builder function("papiinstr.start", procedure_type());
  function.leave_unoptimized();
  DECL_STATIC_CONSTRUCTOR(function.declaration()) = 1;
  decl_init_priority_insert(function.declaration(), outermost_priority);

  tree error_address = function.local(build_pointer_type(integer_type_node));
  tree saved_error = function.local(integer_type_node);
  tree entry = function.local(ptr_type_node);
  function.add(assign(error_address, call_if_linked("__errno_location", {},
                                                    build_zero_cst(TREE_TYPE(error_address)))));
  function.add(assign(saved_error, integer(0)));
  function.add(when(error_address, assign(saved_error, build_simple_mem_ref(error_address))));
  function.add(
      assign(entry, outside_function("papiinstr_register", function_type(void_type_node, {unit}))));
  function.add(unless(entry, load_runtime(function, entry)));
  function.add(when(entry, call(void_type_node, entry, {unit})));
  function.add(when(error_address, assign(build_simple_mem_ref(error_address), saved_error)));
  function.finish();
}

void define_destructor(tree unit) {
  function_builder function("papiinstr.stop", procedure_type());
  DECL_STATIC_DESTRUCTOR(function.declaration()) = 1;
  decl_fini_priority_insert(function.declaration(), outermost_priority);
  function.add(
      call(void_type_node, word_at(unit, offsetof(pi_unit, hooks.unload), ptr_type_node), {unit}));
  function.finish();
}

} // namespace papiinstr
