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

# The sample, with a trace and a second function that has a graph.
proc fuller_page {} {
    copy_sample
    write_rows sample/trace-0.csv timestamp_ns,function,depth,time_ns \
        {1000,parse,1,10 500000,parse,1,70 999000,parse,1,10}
    write_text sample/nodes.csv "[read_text sample/nodes.csv]main,main,main.c,cd34,0,entry,1,1,,,,\n"
    write_text sample/run.csv "[read_text sample/run.csv]probes_ns,8000000\n"
    return [make_page sample -s .]
}

# What can be seen of the current view, for comparing one visit with another.
proc scene {} {
    return [browser::value {[...document.querySelectorAll('main:not([hidden]) :is(.footer, .detail h2, \
        .grid .code, .frame, .node.lit, .node.current, .bar, option:checked, input, .viewport)')]
        .map(e => e.textContent + (e.value ?? '') + Math.round(e.scrollTop / 10) + e.scrollHeight).join('|')}]
}

page_test "a link, a reload and Back return to the same view" {
    set page [fuller_page]
    foreach {place steps} {
        #functions {browser::click {.head button} Calls; browser::press / main.c Enter Down}
        #charts {choose {Rank by} {Total per}}
        #flame {choose Width PAPI_L2_DCM; browser::click .frame parse; browser::press Down / pars}
        #timeline {choose Lanes Threads; choose Height Longest; browser::press s}
        #flow {choose Colour PAPI; browser::click {.source .body [data-index='3']}
               browser::click {.head button} Count; browser::click {[aria-label=Paths] .body > div}
               foreach step {1 2 3} { browser::click button + }; browser::drag 500 400 0 -80}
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
        browser::send refresh
        check_equal [scene] $expected "reloading $address"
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
    set page [fuller_page]
    foreach {width height} {390 780 853 480} {
        browser::resize $width $height
        browser::visit $page
        foreach {tab panes} {
            Functions {.grid .detail} Charts .cards Flame .flame Timeline .timeline
            Control {.viewport .source} Run .facts
        } {
            browser::click {nav a} $tab
            check_equal [browser::value document.documentElement.scrollWidth] $width $tab
            foreach pane $panes {
                set box [browser::value "document.querySelector('main:not(\[hidden\]) $pane')
                                         .getBoundingClientRect().toJSON()"]
                check {[dict get $box height] >= 150 && [dict get $box width] >= 300} "$pane at $width"
                check {round([dict get $box bottom]) <= $height} "$pane at $width"
            }
        }
    }
}

page_test "every view works by touch on a phone" {
    browser::resize 390 780
    browser::visit [fuller_page]
    browser::tap #caveats
    check_match [browser::text {.facts .warning}] {80.0% of the run}
    browser::tap {nav a} Functions
    browser::tap .name main
    browser::tap {.detail li a} parse
    browser::tap {.detail a} {In the flame}
    browser::tap .frame parse
    check_equal [expr {round([browser::box .frame.current width])}] [browser::box .frames width]
    browser::tap {nav a} Charts
    browser::tap .bar $odd
    check_equal [browser::text {.detail h2}] $odd
    browser::tap {nav a} Timeline
    browser::tap .plot
    check_match [browser::text {#view-timeline .footer}] {parse, 70 ns} "a bar near the finger"
    browser::tap {nav a} Control
    foreach function {main parse} {
        browser::tap button Functions
        browser::tap {.picker .body .code} $function
        check_equal [browser::text {.flow h2}] $function
    }
    browser::tap {[aria-label=Paths] .body > div} 2
    check_equal [browser::attributes {.source .lit} data-index] {2 3 5 8 9 10}
    browser::tap {.node[data-index='2']}
    check_equal [browser::attributes {.source [aria-selected=true]} data-index] 3
    # These come last: a tap soon after a swipe only stops the glide, and makes no click.
    set y [expr {round([browser::box .viewport top]) + 120}]
    set top [browser::box .node top]
    browser::touch [list 30 $y 30 [expr {$y - 30}] 30 [expr {$y - 60}]]
    check {abs([browser::box .node top] - $top + 60) <= 2} "a finger pans"
    set width [browser::box .node width]
    browser::touch [list 150 $y 125 $y 100 $y] [list 250 $y 275 $y 300 $y]
    check {abs([browser::box .node width] / $width - 2) < 0.1} "two fingers zoom"
}

page_test "what follows from an estimate is marked as one in every view" {
    set measures {time_ns PAPI_TOT_INS PAPI_TOT_CYC}
    set columns [join [concat {*}[lmap prefix {"" self_ error_ error_self_} {
        lmap measure $measures { string cat $prefix $measure }
    }]] ,]
    set sampled 900,600,300,900,600,300,50,5,5,50,5,5
    set exact 1000,700,400,100,100,100,50,5,5,0,0,0
    make_result made fact events PAPI_TOT_INS,PAPI_TOT_CYC functions "function,symbol,file,line,calls,$columns
        f,f,f.c,1,9,$sampled
        main,main,f.c,1,1,$exact
    " callpaths "callpath,calls,$columns,id,parent,function,symbol,file
        main,1,$exact,1,,main,main,f.c
        main;f,9,$sampled,2,1,f,f,f.c
    " nodes "function,symbol,file,graph_hash,node,kind,line,count,$columns
        f,f,f.c,1,2,block,1,9,$sampled"
    browser::visit [make_page made --metric twice=2*time]
    set figures {.body [data-index='0'] .figure:not(:nth-child(2)), .detail li .figure}
    foreach {tab steps selector} [list Functions {} $figures \
        Charts {} {[aria-label=Time] :is(h2 span, .bar:first-of-type .figure)} \
        Flame {browser::press Down Down / f} {.frame span, #view-flame .toolbar .status, #view-flame dd:first-of-type:not(div + div *)} \
        Control {choose Colour Time} {.node .value, .source .body .heat, .scale}] {
        browser::click {nav a} $tab
        eval $steps
        set texts [browser::texts $selector]
        check {[llength $texts] >= 3} $tab
        check_equal [lsearch -all -inline -not $texts *\u2248*] {} "unmarked in $tab"
        browser::value {document.activeElement.blur() ?? 0}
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

# Of each name in the view that has a scope, the rest if all of that can be seen.
proc members_in_sight {} {
    return [browser::value {[...document.querySelectorAll('main:not([hidden]) .member')]
        .filter(member => member.scrollWidth <= member.clientWidth &&
            member.getBoundingClientRect().right < member.parentNode.getBoundingClientRect().right + 1)
        .map(member => member.textContent)}]
}

page_test "a C++ name that does not fit keeps its last part" {
    set scope [string repeat library:: 20]Tree<a::b>::
    flat_result made [list ${scope}split 2 500 ${scope}operator< 1 400] trace-0 "
        timestamp_ns,function,depth,time_ns
        5000,${scope}split,0,250
        6000,${scope}operator<,0,400"
    make_page made
    foreach {width height} {1400 800 390 780} {
        browser::resize $width $height
        foreach view {functions charts flame timeline} {
            browser::visit page.html #$view
            check_equal [lsort [lrange [members_in_sight] 0 1]] {operator< split} "$view at $width px"
        }
    }
}

page_test "a name's scope ends before its parameters and before an operator's type" {
    flat_result made {
        a::f(b::c) 1 50 {a::operator b::c} 1 40 {(anonymous namespace)::g [loop@3]} 1 30
        a::operator>> 1 20 f<a::b> 1 10
    }
    browser::visit [make_page made]
    check_equal [browser::texts {.name .scope}] {a:: a:: {(anonymous namespace)::} a::}
}
