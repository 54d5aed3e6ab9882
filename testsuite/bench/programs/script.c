/* duktape runs a script of calls, objects, strings, regular expressions and sorting. It throws no
 * errors: uftrace would stop recording after the longjmps, and seem fast. */
#include <duktape.h>

static const char script[] =
    "(function (size) {"
    "  function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }"
    "  var sum = 0;"
    "  for (var round = 0; round < size; round++) {"
    "    var items = [];"
    "    for (var i = 0; i < 300; i++)"
    "      items.push({id: i * 7919 % 1009, name: 'item' + i, tags: [i, round]});"
    "    items.sort(function (a, b) { return a.id - b.id; });"
    "    var text = JSON.stringify(items);"
    "    sum += JSON.parse(text).length + text.replace(/item(\\d+)/g, '$1').length + fib(17);"
    "  }"
    "  return sum;"
    "})";

long workload(int size) {
  duk_context *context = duk_create_heap_default();
  duk_eval_string(context, script);
  duk_push_int(context, size);
  duk_call(context, 1);
  long sum = duk_get_int(context, -1);
  duk_destroy_heap(context);
  return sum;
}
