# Results for the page's tests.

# Puts the result in sample/ and its source in src/, where --source-dir finds it.
proc copy_sample {} {
    file copy [here sample] sample
    file mkdir src
    file rename sample/parse.txt src/parse.c
}

proc make_page {args} {
    must_run $::PAPIINSTR html -o page.html {*}$args
    return page.html
}

proc sample_page {args} {
    copy_sample
    return [make_page sample -s . {*}$args]
}

proc write_rows {path header rows} {
    write_text $path "$header\n[join $rows \n]\n"
}

# A result in made/ with these rows of functions.csv, after function, symbol, file and line.
proc write_result {columns rows} {
    write_rows made/run.csv key,value {format,1 ended,exec}
    write_text made/callpaths.csv callpath,calls,id,parent,function,symbol,file\n
    write_text made/histograms.csv function,symbol,file,low_ns,high_ns,count\n
    write_rows made/functions.csv function,symbol,file,line,$columns [lmap {name cells} $rows {
        string cat $name,$name,f.c,1,$cells
    }]
}

# An interpreter's shape: a dispatch node with CASES chains of four nodes that loop back to it, each
# of which can also leave.
proc write_interpreter {cases} {
    write_result calls {f 1}
    set nodes {f,f,f.c,1,0,entry,1,1 f,f,f.c,1,1,exit,1,1 f,f,f.c,1,2,block,2,9}
    set edges {f,f,f.c,1,0,2,next,1}
    for {set node 3} {$node < 3 + 4 * $cases} {incr node} {
        lappend nodes f,f,f.c,1,$node,block,$node,1
        lappend edges f,f,f.c,1,[expr {$node % 4 == 3 ? 2 : $node - 1}],$node,next,1
        lappend edges f,f,f.c,1,$node,[expr {$node % 4 == 2 ? 2 : 1}],goto,1
    }
    write_rows made/nodes.csv function,symbol,file,graph_hash,node,kind,line,count $nodes
    write_rows made/edges.csv function,symbol,file,graph_hash,from,to,kind,count $edges
}

# main calls each NAME once, for TIME nanoseconds: {NAME TIME ...}.
proc write_fan {callees} {
    set total [tcl::mathop::+ {*}[dict values $callees]]
    write_result calls,time_ns,self_time_ns [list main 1,$total,0 {*}[dict map {name time} $callees {
        string cat 1,$time,$time
    }]]
    set id 1
    write_rows made/callpaths.csv callpath,calls,time_ns,self_time_ns,id,parent,function,symbol,file \
        [list main,1,$total,0,1,,main,main,f.c {*}[lmap {name time} $callees {
            string cat main\;$name,1,$time,$time,[incr id],1,$name,$name,f.c
        }]]
}

# Compiles and runs a program that lies beside the tests. ARGS are its variables, as NAME=VALUE.
proc measure_program {source arguments args} {
    set compiler [expr {[string match *.cc $source] ? $::GXX : $::GCC}]
    need_program $compiler
    must_run $compiler {*}[plugin_flags {*}$arguments] [here $source] -o program -pthread
    must_run {*}$args ./program
}
