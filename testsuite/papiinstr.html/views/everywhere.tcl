# What holds in every view: text, the address, small windows and touch.

page_test "names, notes and source stay text in every view" {
    browser::visit [sample_page]
    check_equal [names] [list parse $odd $literal main counted]
    check_equal [browser::text h1] {./server </title><img src=x>}
    foreach view {Charts Flame Control Run} { browser::click {nav a} $view }
    check_equal [browser::text {.facts .warning}] {a <b>note</b>}
    browser::click {nav a} Control
    check_match [browser::text {.source .body .code}] {^// </script><img src=x> &amp;\|}
    check {$odd in [browser::texts {.bar .code}]}
    check_equal [browser::texts {img, b}] {}
}

page_test "the theme switches between light and dark" {
    browser::visit [sample_page]
    set colour {getComputedStyle(document.body).backgroundColor}
    set first [browser::value $colour]
    browser::click #theme
    check {[browser::value $colour] ne $first}
    browser::press t
    check_equal [browser::value $colour] $first
}

# What can be seen of the current view, for comparing one visit with another.
proc scene {} {
    return [browser::value {[...document.querySelectorAll('main:not([hidden]) :is(.footer, .detail h2, \
        .name, .frame, .node.lit, .node.current, .bar, option:checked, input)')]
        .map(e => e.textContent + (e.value ?? '')).join('|')}]
}

page_test "a link, a reload and Back return to the same view" {
    set page [sample_page]
    foreach {place steps} {
        #functions {browser::click {.head button} Calls; browser::press / main.c Enter Down}
        #charts {choose {Rank by} {Total per}}
        #flame {choose Width PAPI_L2_DCM; browser::click .frame parse; browser::press Down / pars}
        #flow {choose Colour PAPI; browser::click {.source .body [data-index='8']}
               browser::click {[aria-label=Paths] .body > div}}
    } {
        browser::visit $page $place
        set fresh [scene]
        eval $steps
        set expected [scene]
        check {$expected ne $fresh} $place
        set address [browser::value location.hash]
        browser::click {nav a} Run
        browser::send back
        check_equal [scene] $expected "Back to $address"
        browser::visit $page $address
        check_equal [scene] $expected $address
    }
}

page_test "an address that names what is not there shows the view as it starts" {
    set page [sample_page]
    foreach place {#functions/99?sort=x #flame/99?zoom=99&frame=-4&width=x #flow/9?picked=99+x&zoom=0} {
        browser::visit $page [lindex [split $place /] 0]
        set fresh [scene]
        browser::visit $page $place
        check_equal [scene] $fresh $place
    }
}

page_test "every view fits a phone and a low window" {
    set page [sample_page]
    foreach {width height} {390 780 853 480} {
        browser::resize $width $height
        foreach {place panes} {
            #functions {.grid .detail} #charts .cards #flame .flame #flow {.viewport .source} #run .facts
        } {
            browser::visit $page $place
            check_equal [browser::value document.documentElement.scrollWidth] $width $place
            foreach pane $panes {
                check {[browser::box "main:not(\[hidden\]) $pane" height] >= 150} "$pane at $width"
                check {[browser::box "main:not(\[hidden\]) $pane" width] >= 300} "$pane at $width"
            }
        }
    }
}

page_test "these tests notice an exception" {
    browser::visit [sample_page]
    browser::value {document.body.append(Object.assign(document.createElement('script'),
        {textContent: 'throw new Error("planted")'})) ?? 0}
    for {set tries 0} {$tries < 1000 && [set errors [browser::errors]] eq ""} {incr tries} {
        browser::value 0
    }
    check_match $errors planted
}
