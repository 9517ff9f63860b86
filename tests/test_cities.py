import subprocess
import sys
import warnings

import numpy as np
import pytest

from sa_course import Cities, Energy, load_cities, read_cities
from sa_course.data.cities import as_cities

CLEAN = "name,latitude,longitude\nParis,48.85,2.35\nSão Paulo,-23.55,-46.63\nOslo,59.91,10.75\n"
TIMES = ",Depot,Mill,Quay,School\nDepot,0,5,9,7\nMill,6,0,4,8\nQuay,9,5,0,3\nSchool,4,9,6,0\n"
MINUTES = [[0, 5, 9, 7], [6, 0, 4, 8], [9, 5, 0, 3], [4, 9, 6, 0]]
TSP = (
    "TYPE: TSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 2.5 0\n3 0 6\n"
)
MATRIX = (
    "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {}\nEDGE_WEIGHT_SECTION\n{}\n"
)


@pytest.fixture
def read(saved):
    return lambda content, **options: read_cities(saved(content), **options)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "\t").replace(".", ","),
        CLEAN.replace(",", " , "),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "Latitude and longitude\nSaved 2 May, by me\n\n" + CLEAN,
        CLEAN.replace("name", "Stop on the trip"),
        CLEAN.replace("name,latitude,longitude", "ciudad,Latitud,Longitud"),
        CLEAN.replace("name,latitude,longitude", "stop,geo_lat,geo_lon"),
        "My trip\n" + CLEAN.replace("name,latitude,longitude", "stop,stopLat,stopLng"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("tude\n", "tude,note\n").replace("2.35", '2.35,"Eat, sleep\nand go"'),
        CLEAN.replace("ã", "a\N{COMBINING TILDE}"),
        "Year,2024,\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("\n", ",,\n,,,,\n\n"),
        CLEAN.replace("name,latitude,longitude", "City,LAT (°N),Lng"),
        CLEAN.replace("-", "\N{MINUS SIGN}"),
        'lon,name,lat\n"2,35",Paris,"48,85"\n"-46,63",São Paulo,"-23,55"\n"10,75",Oslo,"59,91"',
        '"name" "lat" "lon"\n"1" "Paris" 48.85 2.35\n"2" "São Paulo" -23.55 -46.63\n"3" "Oslo" 59.91 10.75',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, text):
    cities = read(text)
    assert cities.names == ["Paris", "São Paulo", "Oslo"]
    assert cities.coordinates.tolist() == [[2.35, 48.85], [-46.63, -23.55], [10.75, 59.91]]
    assert cities.metric == "great-circle"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (CLEAN.replace("48.85", ""), "line 2 .*latitude is missing"),
        (CLEAN.replace(",10.75", ""), "line 4 .*longitude is missing"),
        ("Title\n\n" + CLEAN.replace("59.91", "NaN"), "line 6 .*'NaN'"),
        (CLEAN.replace("59.91", "95"), "line 4 .*between -90 and 90"),
        (CLEAN.replace(".", ","), "line 2: more values"),
        (CLEAN.replace("Paris", '"Paris'), "line 2: a quote"),
        (CLEAN.replace("Paris", '"').replace("São Paulo", '"'), "line 2: a quote"),
        ("Paris 148 200\nNew York 140 174\nSan Jose 141 112\n", "line 1: this is neither"),
        (b"PK\x03\x04\x14\x00\x06\x00", "CSV UTF-8"),
        (CLEAN.replace("Oslo", "Sète").encode("mac-roman"), "CSV UTF-8"),
        ("x\ty\n900\t5\n1.200\t7\n", "decimals or thousands"),
        ("4\n1 2\n3 4\n5 6\n", "line 1: .*number of rows below it, 3"),
        ("1,\n3,4\n5,6\n7,8\n", "line 1: this is neither"),
        ("1,2,3\n7,5,1\n4,4,4\n5,1,2\n", "which column is which"),
        ("town,people,area\nA,12000,400\nB,9000,700\n", "which column is which"),
        ("from_lat,from_lon,to_lat,to_lon\n1,2,3,4\n", "two columns named 'lon'"),
        (TIMES.replace("\nQuay", "\nQuai"), "'Quai' needs one row and one column"),
        (TIMES.replace("6,0,4", "6,0,"), "line 3 .*Quay is missing.* inf"),
        (TIMES.replace("6,0,4", "6,0,-4"), "line 3 .*Quay is '-4'"),
        (",A,B,C\nA,0,1,2\nB,0,0,3\nC,0,0,0\n", "half of the table is 0"),
        ("x\ty\n1,200\t5\n", "decimals or thousands"),
        ("x;y\n1.200;5\n", "decimals or thousands"),
        ("name,x,y\na,1,2\nb,3,4\nTotal,4,6\n", "line 4: 'Total'"),
        ("x;y\n1,5;1.200\n", "one decimal mark"),
        ("x,y,X\n1,2,3\n", "two columns named 'x'"),
        ("A list\nof nothing\n", "needs a header"),
        ("Amsterdam,52.37,4.90\n" + CLEAN, "line 1: this looks like data.* line 2"),
        ("Points\n1,5;−2\nx;y\n3;4\n", "line 2: this looks like data"),
        ("x,y\n", "no rows"),
        ("", "empty"),
        (TSP.replace("TYPE: TSP", "TYPE: CVRP"), "only TSP and ATSP"),
        (TSP.replace("3 0 6\n", ""), "DIMENSION is 3, but it lists 2"),
        (TSP.replace("3 0 6", "2 0 6"), "numbers 1 to 3 once"),
        (TSP.replace("0 6", "0 nan"), "line 7"),
        (TSP.replace("EUC_2D", "XRAY1"), "XRAY1"),
        (TSP + "FIXED_EDGES_SECTION\n1 2\n-1\n", "fixed edges"),
        (MATRIX.format("UPPER_ROW", "1 2"), "3 distances, not 2"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(read, content, words):
    with pytest.raises(ValueError, match=words):
        read(content)


def test_a_missing_file_is_named_with_the_folder_in_which_it_was_sought(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError, match=f"{tmp_path.name}.trip.csv"):
        read_cities("trip.csv")


def test_a_file_over_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr("sa_course.data.text.MAX_BYTES", 20)
    with pytest.raises(ValueError, match="limit"):
        read(CLEAN)


@pytest.mark.parametrize(
    ("layout", "numbers"),
    [
        ("UPPER_ROW", "1 2 3 4 5 6"),
        ("LOWER_COL", "1 2 3 4 5 6"),
        ("LOWER_ROW", "1 2 4 3 5 6"),
        ("UPPER_COL", "1 2 4 3 5 6"),
        ("UPPER_DIAG_ROW", "0 1 2 3 0 4 5 0 6 0"),
        ("LOWER_DIAG_COL", "0 1 2 3 0 4 5 0 6 0"),
        ("LOWER_DIAG_ROW", "0 1 0 2 4 0 3 5 6 0"),
        ("UPPER_DIAG_COL", "0 1 0 2 4 0 3 5 6 0"),
    ],
)
def test_matrix_layouts(read, layout, numbers):
    matrix = read(MATRIX.replace("3", "4").format(layout, numbers)).matrix
    assert matrix.tolist() == [[0, 1, 2, 3], [1, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]]


def test_euc_2d_rounds_halves_up(read):
    assert Energy([0, 1, 2], read(TSP)) == 3 + 7 + 6


def test_published_tours_have_their_published_lengths(outside_data):
    folder = outside_data / "tsplib"
    optima = dict(line.split() for line in (folder / "optima.txt").read_text().splitlines())
    del optima["linhp318"]  # it has fixed edges
    problems = {name: read_cities(folder / f"{name}.tsp") for name in optima}
    tours = list(folder.glob("*.opt.tour"))
    assert tours
    for file in tours:
        name, words = file.name.split(".")[0], file.read_text().split("TOUR_SECTION")[1].split()
        path = [int(word) - 1 for word in words[: words.index("-1")]]
        assert Energy(path, problems[name]) == int(optima[name]), name


def test_shipped_sets():
    sizes = [len(load_cities(name)) for name in ("europe", "france", "mexico", "usa")]
    assert sizes == [46, 692, 643, 3355]
    with pytest.raises(ValueError, match="europe, france"):
        load_cities("atlantis")


def test_cities_keep_their_metric():
    poles = Cities([(0, 90), (10, 0), (0, -90)], metric="great-circle")
    assert Energy([0, 1], poles.take([2, 0])) == pytest.approx(40_030, abs=1)
    for numbers in (2, range(4)):
        with pytest.raises(ValueError, match="numbers below 3"):
            poles.take(numbers)
    with pytest.raises(TypeError, match="coordinates"):
        np.asarray(poles)


def test_a_latitude_must_be_one():
    with pytest.raises(ValueError, match=r"latitude -122.*\(longitude, latitude\)"):
        Cities([(37, -122), (38, -121)], metric="great-circle")


@pytest.mark.parametrize(
    ("delimiter", "mark", "encoding"),
    [(";", ",", "cp1252"), (",", ".", "cp1252"), (";", ",", "utf-8-sig"), ("\t", ",", "utf-16")],
)
def test_sixty_towns_read_alike_in_each_of_excels_formats(read, delimiter, mark, encoding):
    france = load_cities("france")
    towns = france.take([i for i, name in enumerate(france.names) if not name.isascii()][:60])
    rows = [("Ville", "Latitude", "Longitude")]
    for name, (x, y) in zip(towns.names, towns.coordinates, strict=True):
        rows.append((name, str(y).replace(".", mark), str(x).replace(".", mark)))
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always")
        cities = read("".join(delimiter.join(row) + "\r\n" for row in rows).encode(encoding))
    assert len(cities) == 60 and cities.names == towns.names and cities.on_globe
    assert (cities.coordinates == towns.coordinates).all()
    assert ["CSV UTF-8" in str(note.message) for note in notes] == [True] * (encoding == "cp1252")


@pytest.mark.parametrize(
    "text",
    [
        "0,0\n4.5,0\n4.5,300\n0,300\n",
        "0;0\n4,5;0\n4,5;300\n0;300\n",
        "4\n0 0\n4.5 0\n4.5 300\n0 300\n",
        "0,0 0,0\n4,5 0,0\n4,5 300,0\n0,0 300,0\n",
        "4,\n0,0\n4.5,0\n4.5,300\n0,300\n",
        "The corners of my field\n0 0\n4.5 0\n4.5 300\n0 300\n",
        "# 4 points\n  0  0\n4.5  0\n\n4.5 300\n  0 300\n",
        "# x y\n0 0\n4.5 0\n4.5 300\n0 300\n",
        "NODE_COORD_SECTION\n1 0 0\n2 4.5 0\n3 4.5 300\n4 0 300\nEOF\n",
        "1\t0 0\n2\t4.5 0\n3\t4.5 300\n4\t0 300\n",
        "POINT_X,POINT_Y\n0,0\n4.5,0\n4.5,300\n0,300\n",
        '"x"\t"y"\n"1"\t0\t0\n"2"\t4.5\t0\n"3"\t4.5\t300\n"4"\t0\t300\n',
    ],
)
def test_a_plain_list_is_points_in_the_plane(read, text):
    cities = read(text)
    assert cities.coordinates.tolist() == [[0, 0], [4.5, 0], [4.5, 300], [0, 300]]
    assert (cities.metric, cities.names) == ("euclidean", ["1", "2", "3", "4"])


def test_named_points_that_cannot_be_degrees_are_in_the_plane(read):
    cities = read("Arad,91,492\nSibiu,207,457\n")
    assert (cities.names, cities.distance(0, 1).round()) == (["Arad", "Sibiu"], 121)


@pytest.mark.parametrize("header", ["", "Stop,North,East\n"])
def test_the_columns_that_a_refusal_offers_read_the_file(read, header):
    text, columns = header + CLEAN.partition("\n")[2], {"name": 0, "latitude": 1, "longitude": 2}
    with pytest.raises(ValueError) as refusal:
        read(text)
    assert f"columns={columns}" in str(refusal.value)
    cities, clean = read(text, columns=columns), read(CLEAN)
    assert cities.names == clean.names and cities.distance(0, 1) == clean.distance(0, 1)


def test_x_and_y_can_be_declared_degrees(read):
    text = "X,Y,kind,stop\n2.35,48.85,city,Paris\n-0.13,51.51,city,London\n"
    cities = read(text, columns={"longitude": "X", "latitude": "Y", "name": "Stop"})
    assert (cities.names, cities.distance(0, 1).round()) == (["Paris", "London"], 344)
    assert read(text, columns={"name": 3}).metric == "euclidean"


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"x": 1}, "which column is which"),
        ({"lat": 1, "lon": 2}, "which column is which"),
        (["name", "x", "y"], "which column is which"),
        ({"x": 1, "y": 3}, "no column 3"),
        ({"x": "east", "y": 1}, "no column 'east'.*name, latitude, longitude"),
        ({"x": 1, "y": "latitude"}, "twice"),
    ],
)
def test_wrong_columns_are_named(read, columns, words):
    with pytest.raises(ValueError, match=words):
        read(CLEAN, columns=columns)


@pytest.mark.parametrize(
    "text",
    [
        TIMES,
        "Minutes by van\n\nFrom / to" + TIMES.replace(",", ";"),
        TIMES.replace(",0", ",-"),
        TIMES.replace(",0", ",9999"),
        TIMES[1:].replace(",", "\t"),
        ",School,Mill,Quay,Depot\nDepot,7,5,9,\nMill,8,,4,6\nQuay,3,5,,9\nSchool,,9,6,4\n",
        "Depot,Mill,Quay,School\n0,5,9,7\n6,0,4,8\n9,5,0,3\n4,9,6,0\n",
        TIMES.partition("\n")[2],
    ],
)
def test_a_table_of_distances_keeps_its_names_and_directions(read, text):
    cities = read(text)
    assert cities.names == ["Depot", "Mill", "Quay", "School"] and not cities.symmetric
    assert cities.matrix.tolist() == MINUTES


@pytest.mark.parametrize(
    "text",
    [
        ",1,2,3\n1,0,5,inf\n2,5,0,4\n3,∞,4,0\n",
        ",1,2,3\n1\n2,5\n3,inf,4\n",
        ",1,2,3\n1,0,5,Inf\n2,,0,4\n3,,,0\n",
        "3\n0 5 inf\n5 0 4\ninf 4 0\n",
    ],
)
def test_triangles_numbered_places_and_forbidden_legs(read, text):
    cities = read(text)
    assert cities.names == ["1", "2", "3"] and cities.symmetric
    assert cities.matrix.tolist() == [[0, 5, np.inf], [5, 0, 4], [np.inf, 4, 0]]


def test_places_may_be_called_x_and_y(read):
    assert read(",x,y,z\nx,0,1,2\ny,1,0,3\nz,2,3,0\n").distance(1, 2) == 3


def test_a_one_way_tsplib_file_ends_at_eof(read):
    text = "TYPE: ATSP\n" + MATRIX.format("FULL_MATRIX", "99 1 2 9 99 3 2 3 99") + "EOF\nby me\n"
    assert read(text).matrix.tolist() == [[0, 1, 2], [9, 0, 3], [2, 3, 0]]


def test_dataframes(saved):
    pd = pytest.importorskip("pandas")
    times = pd.read_csv(saved(TIMES), index_col=0)
    for frame in (times, times.iloc[:, ::-1], times.reset_index()):
        for cities in (read_cities(frame), as_cities(frame)):
            assert (cities.names, cities.matrix.tolist()) == ([*times.index], MINUTES)
    towns = pd.read_csv(saved(CLEAN))
    for frame in (towns, towns.set_index("name")):
        cities = as_cities(frame)
        assert cities.names == [*towns.name] and cities.coordinates[0].tolist() == [2.35, 48.85]
    points = pd.DataFrame([(0, 0), (3, 4), (6, 8)])
    assert as_cities(points).distance(0, 2) == 10
    assert len(read_cities(points, columns={"x": 0, "y": 1})) == 3


def test_reading_loads_no_heavy_library():
    code = (
        "import sys, sa_course as s; s.load_cities('europe'), s.load_hemlock(), s.read_network;"
        "sys.exit(len({'scipy', 'matplotlib', 'pandas'} & {*sys.modules}))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_two_coordinates_in_one_column_are_named(read):
    with pytest.raises(ValueError, match="Give each coordinate a column of its own"):
        read("Nom;GPS\nOrléans;47.9029, 1.9093\nTours;47.39, 0.68\nBlois;47.58, 1.33\n")


def test_rows_of_unequal_length_are_named():
    with pytest.raises(TypeError, match="rows differ in length"):
        Cities(matrix=[[0, 2, 5], [3, 0]])
