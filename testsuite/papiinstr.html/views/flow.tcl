# Control-flow graphs, their source and their paths.

proc lit_lines {} {
    return [browser::attributes {.source .lit} data-index]
}

page_test "a path lights up in the graph and in the source" {
    browser::visit [sample_page]
    browser::click {.detail a} Control
    browser::click {[aria-label=Paths] .body > div} 2
    check_equal [browser::attributes .node.lit data-index] {0 1 2 4 6 7}
    check_equal [browser::attributes .edge.lit data-kind] {next false false next next}
    check_equal [lit_lines] {2 3 5 8 9 10}
    browser::press Up
    check_equal [browser::attributes .node.lit data-index] {0 1 2 3 7}
    check_equal [lit_lines] {2 3 4 9 10}
    browser::press Escape
    check_equal [browser::texts .lit] {}
}

page_test "the graph is coloured by count or by an event" {
    browser::visit [sample_page] #flow
    check_equal [browser::texts {.node .value}] {100 100 100 90 10 0 10 100}
    check_equal [browser::attributes {.node[style*='100%']} data-index] {0 1 2 7}
    choose Colour PAPI_L2_DCM
    check_equal [browser::texts {.node .value}] "\u2013 \u2013 0 20 0 \u2013 180 0"
    check_equal [browser::attributes {.node[style*='100%']} data-index] 6
}

page_test "nodes and source lines pick each other, and the graph zooms" {
    browser::visit [sample_page] #flow
    browser::click {.source .body [data-index='8']}
    check_equal [browser::attributes .node.current data-index] 6
    check_equal [browser::attributes {[aria-label=Paths] .body > div} data-index] 1 "its paths"
    browser::click {.node[data-index='2']}
    browser::press Down
    check_equal [browser::attributes {.source [aria-selected=true]} data-index] 4
    set before [browser::box {.viewport svg} width]
    browser::press +
    check {abs([browser::box {.viewport svg} width] / $before - 1.25) < 0.01}
}

page_test "paths alone give the graph that ran, with its lines and counts" {
    copy_sample
    file delete sample/nodes.csv sample/edges.csv
    browser::visit [make_page sample -s .] #flow
    check_equal [lsort -stride 2 -dictionary [browser::texts {.node .place, .node .value}]] \
        {:2 100 :3 100 :4 90 :5 10 :8 10 :9 100 :10 100}
    check_match [browser::text {.source .code}] {small\(text\)}
}

page_test "edges alone give the nodes' counts, and nodes alone are stacked" {
    copy_sample
    file delete sample/paths.csv
    file rename sample/nodes.csv .
    browser::visit [make_page sample] #flow
    check_equal [lsort -integer [browser::texts {.node .value}]] {0 10 10 90 100 100 100 100}
    file rename -force nodes.csv sample
    file delete sample/edges.csv
    browser::visit [make_page sample] #flow
    set places [join [browser::attributes .node transform]]
    check_equal [regexp -all {\(16 } $places] 8
}

page_test "what never ran is left out of a graph that has much of it" {
    write_interpreter 10
    write_text made/edges.csv [regsub -all -line {^(f,f,f.c,1,(\d\d,\d+|\d+,\d\d),\w+),1$} \
        [read_text made/edges.csv] {\1,0}]
    browser::visit [make_page made] #flow
    check_equal [browser::attributes .node data-index] {0 1 2 3 4 5 6 7 8 9}
    browser::click {.node[data-index='4']}
    browser::click {input[type=checkbox]}
    check_equal [browser::attributes .node.current data-index] 4
    check_equal [llength [browser::attributes .node data-index]] 43
    browser::click {input[type=checkbox]}
    browser::click {.source .body [data-index='20']}
    check_equal [browser::attributes .node.current data-index] 20 "a node that was left out"
}

page_test "the wheel zooms around the pointer, and a drag pans without picking or selecting" {
    browser::visit [sample_page] #flow
    set node {.node[data-index="3"]}
    set centre {lmap {start size} {left width top height} {
        expr {round([browser::box $node $start] + [browser::box $node $size] / 2)}
    }}
    browser::value {document.querySelector('.viewport').focus() ?? 0}
    browser::press +++++
    browser::value "document.querySelector('$node').scrollIntoView({block: 'center'}) ?? 0"
    lassign [eval $centre] x y
    set width [browser::box $node width]
    browser::wheel_with_control $x $y 20
    check {[browser::box $node width] < $width}
    check {abs([lindex [eval $centre] 1] - $y) <= 2}
    lassign [eval $centre] x y
    set footer [browser::text {#view-flow .footer}]
    browser::drag $x $y 0 -60
    check {abs([lindex [eval $centre] 1] - $y + 60) <= 2}
    check_equal [browser::text {#view-flow .footer}] $footer
    check_equal [browser::value {getSelection().toString()}] ""
    browser::click $node
    check {[browser::text {#view-flow .footer}] ne $footer}
}

page_test "a compiled program's hottest path lights up its own lines" {
    write_text odd.c {int odd(int n) {
        if (n % 10 == 0)
            return 1;
        return 2;
    }
    int main(void) { for (int n = 0; n < 50; n++) odd(n); }}
    must_run $GCC {*}[plugin_flags profile=function,node,edge,path match=odd] odd.c -o odd
    must_run ./odd
    browser::visit [make_page] #flow
    browser::click {[aria-label=Paths] .body > div}
    check_match [browser::text {#view-flow .footer}] {Count45}
    check {4 in [lit_lines] && 3 ni [lit_lines]}
}

page_test "a missing source file is named, and its lines still light up" {
    copy_sample
    set result [must_run $PAPIINSTR html sample -o page.html]
    check_match [dict get $result err] {/build/src/parse.c.*--source-dir}
    browser::visit page.html #flow
    browser::click {[aria-label=Paths] .body > div} 0
    check_match [browser::text {.source .warning}] {parse.c could not be read}
    check_equal [lit_lines] {2 3 4 9 10}
}

page_test "source that is newer than the run is flagged" {
    copy_sample
    write_text sample/run.csv "[read_text sample/run.csv]start_ns,1000000000\n"
    browser::visit [make_page sample -s .] #flow
    check_match [browser::text {.source .warning}] {newer than the run}
}

page_test "a huge graph has every node, and its longest edges on demand" {
    write_interpreter 400
    browser::visit [make_page made] #flow
    set places [browser::attributes .node transform]
    check_equal [llength [lsort -unique $places]] 1603
    check_equal [llength [browser::attributes .edge class]] 3201
    set hidden {[...document.querySelectorAll('.edge')].filter(
                    edge => getComputedStyle(edge).display === 'none').length}
    set before [browser::value $hidden]
    check {$before > 0}
    browser::press Down Down
    check {[browser::value $hidden] < $before}
}

page_test "a line lists every path that runs it, and one key goes to the hottest node" {
    write_two_files
    browser::visit [make_page made] #flow
    browser::click {.source .body [data-index='3']}
    check_equal [browser::attributes {[aria-label=Paths] .body > div} data-index] {0 1}
    browser::click {.source .body [data-index='4']}
    check_equal [browser::attributes {[aria-label=Paths] .body > div} data-index] 1
    browser::click {.node[data-index='1']}
    browser::press h
    check_equal [browser::attributes .node.current data-index] 2
}

page_test "no edge's label covers a node or another label" {
    browser::visit [sample_page] #flow
    check {[llength [browser::texts {.edge text}]] >= 8}
    check_equal [browser::value {[...document.querySelectorAll('.edge text')].filter(text =>
        [...document.querySelectorAll('.edge text, .node rect')].some(other => {
            const [a, b] = [text, other].map(shape => shape.getBoundingClientRect());
            return other.parentNode !== text.parentNode && a.left < b.right && b.left < a.right &&
                a.top + 3 < b.bottom && b.top + 3 < a.bottom;
        })).map(text => text.textContent)}] {}
}

page_test "each line is shown against its own file, and edges say which way they go" {
    write_two_files
    browser::visit [make_page made] #flow
    browser::click {[aria-label=Paths] .body > div} 0
    check_equal [browser::texts {.source .lit .code}] {c1 c2 c3 c5 y2 y3}
    check_equal [browser::text {.source .file .code}] rules.y
    check_equal [browser::texts {.node .place}] {:1 :5 :3 rules.y:2 :3}
    check_equal [browser::texts {.edge text}] {{case 'a'} 7 default 3}
    write_text rules.y edited\n[read_text rules.y]
    browser::visit [make_page made] #flow
    browser::click {[aria-label=Paths] .body > div} 0
    check_equal [browser::texts {.source .lit .code}] {c1 c2 c3 c5 {} {}}
    check_match [browser::text {.source .warning}] {rules.y has changed}
}

proc margin {} {
    return [browser::value {Object.fromEntries([...document.querySelectorAll('.source .body > div')]
        .map(row => [row.children[0].textContent, row.children[1].textContent]))}]
}

page_test "a line's count is how often it ran, around throw and catch too" {
    measure_program throwing.cc profile=function,edge,path
    browser::visit [make_page] #flow
    set counts {}
    foreach function {check pass_on is_small swallow main} {
        browser::click {.picker .body .code} $function
        dict for {line count} [margin] { if {$count ne ""} { dict set counts $line $count } }
    }
    set line 0
    foreach text [split [read_text [here throwing.cc]] \n] {
        incr line
        if {[regexp {// runs (.*)} $text - count]} { check_equal [dict get $counts $line] $count $text }
        if {[string match {*catch (int)*} $text]} { set handler $line }
    }
    browser::click ".source .body \[data-index='$handler'\]"
    check_equal [tcl::mathop::+ {*}[browser::texts {[aria-label=Paths] .body .figure:nth-child(2)}]] 10
    set dashes {[...document.querySelectorAll('.edge:not(.cold) path')].filter(path =>
        getComputedStyle(path).strokeDasharray !== 'none').map(path => path.previousSibling.textContent)}
    check_match [browser::value $dashes] {^(\{(exception|catch int|catch \.\.\.), count \d+\} ?){4,}$}
}

# In pixels on the screen.
proc letter_size {} {
    return [browser::value {(text => text.getScreenCTM().a * parseFloat(getComputedStyle(text).fontSize))
                            (document.querySelector('.node text'))}]
}

page_test "whatever is picked in a large graph comes into sight at a readable size" {
    write_interpreter 60
    write_text made/nodes.csv [string map {,200,block,200,1 ,200,block,200,99} [read_text made/nodes.csv]]
    browser::visit [make_page made] #flow
    browser::click button Fit
    check {[letter_size] < 4}
    browser::press h
    check_equal [browser::attributes .node.current data-index] 200
    check {[letter_size] > 8.5}
    check {[browser::box .node.current left] > [browser::box .viewport left]}
    check {[browser::box .node.current right] < [browser::box .viewport right]}
    browser::visit [sample_page] #flow/0?zoom=0.1+0+0
    browser::click {[aria-label=Paths] .body > div} 0
    check {[letter_size] > 8.5}
}

page_test "a line that is not on the lit path puts it out, and one with no code lists no path" {
    browser::visit [sample_page] #flow
    browser::click {[aria-label=Paths] .body > div} 0
    browser::click {.source .body [data-index='8']}
    check_equal [browser::texts .lit] {}
    browser::click {.source .body [data-index='7']}
    check_equal [browser::texts {[aria-label=Paths] .body > div, .node.current}] {}
}

page_test "simulated events are on the source's lines, with or without a graph" {
    write_two_files
    set c [pwd]/gen.c
    write_rows made/lines.csv function,symbol,file,source_file,line,sim::L1_DCM,sim::TLB_DM \
        [list f,f,$c,$c,2,5,70 f,f,$c,[pwd]/rules.y,3,40,1]
    write_rows made/functions.csv function,symbol,file,line,calls,sim::L1_DCM,sim::TLB_DM [list f,f,$c,1,10,45,71]
    write_text made/run.csv "[read_text made/run.csv]events,\"sim::L1_DCM,sim::TLB_DM\"\n"
    browser::visit [make_page made] #flow
    check_equal [browser::texts {.source .body [data-index='2'] div}] {2 10 5 c2}
    choose Event sim::TLB
    check_equal [browser::texts {.source .body [data-index='2'] div}] {2 10 70 c2}
    file delete {*}[glob made/{nodes,edges,paths,code}.csv]
    browser::visit [make_page made]
    browser::click {.detail a} Source
    browser::press h
    check_equal [browser::texts {.source [aria-selected=true] div}] {3 40 1 y3}
}

page_test "a long path number is shown whole" {
    path_result made 1 1 {389967900123 {0 2 1} {1 2} 7}
    browser::visit [make_page made --no-source] #flow
    set cell [browser::finder {[aria-label=Paths] [role=gridcell]} 389967900123]
    check_equal [browser::value "$cell.scrollWidth - $cell.clientWidth"] 0
}
