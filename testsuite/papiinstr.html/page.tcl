# What the tests in views/ share. Each browser runs them all.

load_lib browser.exp
load_lib sources.exp
source [here fixtures.tcl]

set odd {</script><!--<script>}
set literal {operator"" _x}

proc test_views_in {engine} {
    browser::using $engine {
        foreach file [lsort [glob [here views/*.tcl]]] { uplevel #0 [list source $file] }
    }
}

# A test that also fails if the page throws, or tries to load anything.
proc page_test {name body} {
    uplevel 1 [list test "$name, in $::browser::engine" "
        browser::start
        browser::resize 1400 800
        browser::errors
        $body
        check_equal \[browser::errors\] {} errors"]
}

proc names {} {
    return [browser::texts {[aria-label=Functions][role=grid] .body .name}]
}

proc choose {list option} {
    browser::choose "main:not(\[hidden\]) select\[name='$list'\]" $option
}
